#include "store/sqlite/raw_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <string>
#include <system_error>

#include <boost/endian/conversion.hpp>

#include "store/sqlite/format.hpp"

namespace ttt::sqlite {
namespace {

// The layout of SQLite's header.
constexpr std::string_view magic = "SQLite format 3";
constexpr std::size_t write_version_offset = 18;
constexpr std::size_t user_version_offset = 60;
constexpr std::size_t application_id_offset = 68;
constexpr unsigned char version_with_log = 2;

[[noreturn]] void refuse(const std::string& what) {
  throw StoreError("it cannot be " + what + " (" + std::generic_category().message(errno) + ")");
}

}  // namespace

RawFile::RawFile(const std::filesystem::path& path, int flags)
    : descriptor_(open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR | S_IRGRP)) {
  if (descriptor_ < 0) (flags & O_ACCMODE) == O_RDONLY ? refuse("read") : refuse_as_unwritable();
}

RawFile::~RawFile() { close(descriptor_); }

// This locks a byte that SQLite never does, so readers such as a backup are not held up.
bool RawFile::try_lock() const {
  struct flock first_byte{};
  first_byte.l_type = F_WRLCK;
  first_byte.l_len = 1;
  if (fcntl(descriptor_, F_OFD_SETLK, &first_byte) == 0) return true;
  if (errno != EAGAIN && errno != EACCES) refuse("locked");
  return false;
}

RawFile::Header RawFile::header() const {
  std::array<unsigned char, 100> bytes{};
  const auto size = pread(descriptor_, bytes.data(), bytes.size(), 0);
  if (size < 0) refuse("read");
  return {.is_empty = size == 0,
          .is_sqlite = std::equal(magic.begin(), magic.end(), bytes.begin()),
          .is_ours = boost::endian::load_big_u32(&bytes[application_id_offset]) == application_id,
          .has_log = bytes[write_version_offset] == version_with_log,
          .format = boost::endian::load_big_u32(&bytes[user_version_offset])};
}

void RawFile::sync() const {
  if (fsync(descriptor_) != 0) refuse("synced");
}

void refuse_as_unwritable() { refuse("written by user id " + std::to_string(geteuid())); }

}  // namespace ttt::sqlite
