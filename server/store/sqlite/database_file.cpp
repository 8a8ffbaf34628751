#include "store/sqlite/database_file.hpp"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "store/store.hpp"

namespace ttt::sqlite {
namespace {

constexpr std::uintmax_t mebibyte = 1 << 20;
/// SQLite starts its log again at about 4 MiB, unless a reader still needs the old part.
constexpr std::uintmax_t long_log_size = 16 * mebibyte;

/// Zero if there is no such file.
std::uint64_t inode_at(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

[[noreturn]] void refuse_as_unwritable(int error) {
  throw StoreError("it cannot be written by user id " + std::to_string(geteuid()) + " (" +
                   std::generic_category().message(error) + ")");
}

/// Reads the header directly, because SQLite may write to any file that it opens.
void check_header(int descriptor, Migrations migrations) {
  std::array<unsigned char, 100> header{};
  const auto size = pread(descriptor, header.data(), header.size(), 0);
  if (size < 0) throw StoreError("it cannot be read (" + std::generic_category().message(errno) + ")");
  if (size == 0) return;
  const auto big_endian_at = [&](std::size_t offset) {
    std::int64_t value = 0;
    for (const unsigned char byte : std::span(header).subspan(offset, 4)) value = value * 256 + byte;
    return value;
  };
  constexpr std::size_t user_version_offset = 60;
  constexpr std::size_t application_id_offset = 68;
  if (big_endian_at(application_id_offset) != application_id) throw StoreError("it is not a tic-tac-toe database");
  check_format(big_endian_at(user_version_offset), migrations);
}

/// Locks a byte that SQLite never does, so readers such as a backup are not held up.
void lock(int descriptor) {
  struct flock first_byte{};
  first_byte.l_type = F_WRLCK;
  first_byte.l_len = 1;
  if (fcntl(descriptor, F_OFD_SETLK, &first_byte) == 0) return;
  if (errno == EAGAIN || errno == EACCES) throw StoreError("it is in use by another server");
  throw StoreError("it cannot be locked (" + std::generic_category().message(errno) + ")");
}

}  // namespace

DatabaseFile::Claim::Claim(const std::string& path, Migrations migrations)
    : descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR | S_IRGRP)) {
  if (descriptor_ < 0) refuse_as_unwritable(errno);
  try {
    lock(descriptor_);
    check_header(descriptor_, migrations);
    // The write-ahead log is created beside the file.
    if (access(std::filesystem::canonical(path).parent_path().c_str(), W_OK) != 0) refuse_as_unwritable(errno);
  } catch (...) {
    ::close(descriptor_);
    throw;
  }
}

DatabaseFile::Claim::~Claim() { ::close(descriptor_); }

// The canonical path is the one beside which SQLite keeps its log. Being absolute, it also keeps SQLite from
// reading ":memory:" or "file:" as anything but a file's name.
DatabaseFile::DatabaseFile(const std::string& path, Migrations migrations)
    : claim_(path, migrations), path_(std::filesystem::canonical(path)), database_(path_) {
  // NORMAL could lose the last commits to a power cut.
  database_.execute("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY");
  migrate(database_, migrations);
  // This follows the migration, so that a new file's header is in the file itself and not just in its log.
  database_.execute("PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 8388608");
  database_.checkpoint_on_close();

  // The first read makes the log and its index.
  database_.execute("SELECT count(*) FROM sqlite_master");
  for (const char* suffix : {"", "-wal", "-shm"}) open_files_.emplace_back(path_ + suffix, inode_at(path_ + suffix));
}

void DatabaseFile::check_in_place() {
  for (const auto& [path, inode] : open_files_) {
    if (inode_at(path) == inode) continue;
    // The log is emptied into the file that it belongs to. That saves its moves if only the log was deleted,
    // and keeps the next start from applying it to a backup that has taken the file's name.
    if (std::exchange(in_place_, false)) database_.execute("PRAGMA wal_checkpoint(TRUNCATE)");
    throw StoreError(path + " was deleted or replaced while in use; restart the server");
  }
  in_place_ = true;
}

void DatabaseFile::warn_of_long_log() {
  std::error_code missing;
  const std::uintmax_t size = std::filesystem::file_size(path_ + "-wal", missing);
  const bool was_long = std::exchange(log_is_long_, !missing && size > long_log_size);
  if (was_long || !log_is_long_) return;
  spdlog::warn("{}-wal has grown to {} MiB: it cannot be emptied while another program holds a read transaction open",
               path_, size / mebibyte);
}

}  // namespace ttt::sqlite
