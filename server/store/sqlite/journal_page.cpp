#include "store/sqlite/journal_page.hpp"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include <boost/endian/arithmetic.hpp>
#include <boost/endian/conversion.hpp>

#include "store/sqlite/database.hpp"

namespace ttt::sqlite {
namespace {

namespace endian = boost::endian;

/// Stored as it is, with the key and the body after it.
struct Head {
  endian::little_uint16_t key_size;
  endian::little_uint32_t body_size;
  endian::little_uint64_t revision;
  endian::little_int64_t at;
  Lane lane;
};
static_assert(sizeof(Head) == 23);

std::size_t size_of(const Write& write) { return sizeof(Head) + write.key.size() + write.record.body.size(); }

[[noreturn]] void refuse_as_damaged() { throw Corruption("a page of its journal is damaged"); }

std::string_view take(std::string_view& rest, std::size_t size) {
  if (size > rest.size()) refuse_as_damaged();
  const std::string_view taken = rest.substr(0, size);
  rest.remove_prefix(size);
  return taken;
}

}  // namespace

JournalPage::JournalPage(std::string bytes, std::int64_t seq, std::string_view checksum) : bytes_(std::move(bytes)) {
  if (checksum != this->checksum(seq)) refuse_as_damaged();
  std::string_view rest = bytes_;
  for (; rest.find_first_not_of('\0') != std::string_view::npos; ++entries_) take_entry(rest);
  used_ = bytes_.size() - rest.size();
}

bool JournalPage::has_space_for(const Write& write) const {
  return entries_ == 0 || (entries_ < max_entries && used_ + size_of(write) <= bytes_.size());
}

Entry JournalPage::add(const Write& write) {
  if (entries_++ == 0) bytes_.assign(std::max(usual_size, size_of(write)), '\0');
  const auto& [key, record] = write;
  const Head head{static_cast<std::uint16_t>(key.size()), static_cast<std::uint32_t>(record.body.size()),
                  record.revision, record.filing.at.time_since_epoch().count(), record.filing.lane};
  char* place = &bytes_[used_];
  std::memcpy(place, &head, sizeof head);
  std::ranges::copy(record.body, std::ranges::copy(key, place + sizeof head).out);
  std::string_view added(place, size_of(write));
  used_ += added.size();
  return take_entry(added);
}

void JournalPage::clear() { used_ = entries_ = 0; }

std::string JournalPage::checksum(std::int64_t seq) const {
  std::array<unsigned char, crypto_shorthash_siphash24_KEYBYTES> key{};
  endian::store_little_s64(key.data(), seq);
  std::string sum(crypto_shorthash_siphash24_BYTES, '\0');
  crypto_shorthash_siphash24(reinterpret_cast<unsigned char*>(sum.data()),
                             reinterpret_cast<const unsigned char*>(bytes_.data()), bytes_.size(), key.data());
  return sum;
}

Entry JournalPage::take_entry(std::string_view& rest) {
  Head head{};
  std::memcpy(&head, take(rest, sizeof head).data(), sizeof head);
  const std::string_view key = take(rest, head.key_size);
  return {key, head.revision, {head.lane, Instant(Millis(head.at.value()))}, take(rest, head.body_size)};
}

}  // namespace ttt::sqlite
