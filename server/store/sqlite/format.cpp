#include "store/sqlite/format.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "store/store.hpp"

namespace ttt::sqlite {
namespace {

constexpr std::int64_t application_id = 0x52'54'54'54;  // "RTTT"

constexpr std::array<std::string_view, 2> migration_steps{R"sql(
  CREATE TABLE records (
    key TEXT PRIMARY KEY, revision INTEGER NOT NULL, lane INTEGER NOT NULL, at INTEGER NOT NULL, body BLOB NOT NULL
  ) WITHOUT ROWID;
  CREATE INDEX records_by_time ON records (lane, at);

  CREATE TABLE journal (
    slot INTEGER PRIMARY KEY, seq INTEGER, key TEXT, revision INTEGER, lane INTEGER, at INTEGER, body BLOB
  );

  -- Counting a million rows would slow every start.
  CREATE TABLE tally (rooms INTEGER NOT NULL);
  INSERT INTO tally VALUES (0);
  CREATE TRIGGER room_added AFTER INSERT ON records WHEN new.lane != 0 BEGIN UPDATE tally SET rooms = rooms + 1; END;
  CREATE TRIGGER room_gone AFTER DELETE ON records WHEN old.lane != 0 BEGIN UPDATE tally SET rooms = rooms - 1; END;
)sql",
                                                          R"sql(
  DELETE FROM records WHERE key IN (SELECT key FROM journal);
  INSERT OR IGNORE INTO records SELECT key, revision, lane, at, body FROM journal
    WHERE seq IN (SELECT max(seq) FROM journal GROUP BY key) AND length(CAST(body AS BLOB)) > 0;
  DROP TABLE journal;

  -- Recent writes, in a ring of pages. A key's last entry, by seq, overrides its row in records.
  CREATE TABLE journal (slot INTEGER PRIMARY KEY, seq INTEGER, checksum BLOB, page BLOB);
)sql"};

[[noreturn]] void refuse_as_unwritable(int error) {
  throw StoreError("it cannot be written by user id " + std::to_string(geteuid()) + " (" +
                   std::generic_category().message(error) + ")");
}

void check_format(std::int64_t format, Migrations migrations) {
  if (format >= 0 && format <= std::ssize(migrations)) return;
  throw StoreError("it is in format " + std::to_string(format) +
                   ", from a newer release; this one reads up to format " + std::to_string(migrations.size()));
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

Migrations released_migrations() { return migration_steps; }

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

// An absolute path keeps SQLite from reading ":memory:" or "file:" as anything but a file's name.
DatabaseFile::DatabaseFile(const std::string& path, Migrations migrations)
    : claim_(path, migrations), database_(std::filesystem::absolute(path)) {
  const std::int64_t format = database_.integer("PRAGMA user_version");
  check_format(format, migrations);  // The log may be ahead of the header.

  // NORMAL could lose the last commits to a power cut.
  database_.execute("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY");
  // Debian's default would write every trimmed page of the journal a second time, as zeros.
  database_.execute("PRAGMA secure_delete = FAST");
  if (format < std::ssize(migrations)) {
    database_.execute("BEGIN IMMEDIATE; PRAGMA application_id = " + std::to_string(application_id));
    for (const auto step : migrations.subspan(static_cast<std::size_t>(format))) database_.execute(std::string(step));
    database_.execute("PRAGMA user_version = " + std::to_string(migrations.size()) + "; COMMIT");
  }
  // Only now, so that a new file's header is in the file itself and not just in its log.
  database_.execute("PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 8388608");
  database_.checkpoint_on_close();
}

}  // namespace ttt::sqlite
