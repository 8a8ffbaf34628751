#include "store/sqlite/old_journal.hpp"

#include <sodium.h>

#include <array>
#include <cstring>

#include <boost/endian/arithmetic.hpp>
#include <boost/endian/conversion.hpp>

namespace ttt::sqlite {
namespace {

namespace endian = boost::endian;

/// A page is writes packed end to end, then zeros. A write is this, its key, and its body.
struct JournalHead {
  endian::little_uint16_t key_size;
  endian::little_uint32_t body_size;
  endian::little_int64_t revision;
  endian::little_int64_t at;
  std::uint8_t lane;
};
static_assert(sizeof(JournalHead) == 23);

[[noreturn]] void refuse_as_damaged() { throw Corruption("a page of its journal is damaged"); }

std::string_view take(std::string_view& rest, std::size_t size) {
  if (size > rest.size()) refuse_as_damaged();
  const std::string_view taken = rest.substr(0, size);
  rest.remove_prefix(size);
  return taken;
}

/// It covers the page's place in the journal too, so a missing page fails the check of the next one.
std::string checksum_of(std::string_view page, std::int64_t place) {
  std::array<unsigned char, crypto_shorthash_siphash24_KEYBYTES> key{};
  endian::store_little_s64(key.data(), place);
  std::string sum(crypto_shorthash_siphash24_BYTES, '\0');
  crypto_shorthash_siphash24(reinterpret_cast<unsigned char*>(sum.data()),
                             reinterpret_cast<const unsigned char*>(page.data()), page.size(), key.data());
  return sum;
}

}  // namespace

void replay_old_journal(Database& database) {
  Statement remove = database.prepare("DELETE FROM records WHERE key = ?");
  Statement insert = database.prepare("INSERT INTO records VALUES (?, ?, ?, ?, ?)");
  std::int64_t place = database.integer("SELECT min(seq) FROM journal");
  // Slot -1 held filler that tested for free space.
  database.prepare("SELECT page, checksum FROM journal WHERE slot >= 0 ORDER BY seq").query([&](const Statement& row) {
    const std::string page = row.bytes(0);
    if (row.bytes(1) != checksum_of(page, place++)) refuse_as_damaged();
    for (std::string_view rest = page; rest.find_first_not_of('\0') != std::string_view::npos;) {
      JournalHead head{};
      std::memcpy(&head, take(rest, sizeof head).data(), sizeof head);
      const std::string_view key = take(rest, head.key_size);
      const std::string_view body = take(rest, head.body_size);
      remove.run(key);
      if (!body.empty()) insert.run(key, head.revision.value(), head.lane, head.at.value(), Blob{body});
    }
  });
}

}  // namespace ttt::sqlite
