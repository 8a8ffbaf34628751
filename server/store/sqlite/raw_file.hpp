#pragma once

#include <cstdint>
#include <filesystem>

namespace ttt::sqlite {

/// A file that is open beside SQLite, which may write to any file that it opens itself. It must outlive any
/// connection to the same file, since closing any descriptor of a file drops SQLite's locks on it.
class RawFile {
 public:
  /// What the first bytes of a database say.
  struct Header {
    bool is_empty = true;
    bool is_sqlite = false;
    bool is_ours = false;
    /// A store has a write-ahead log, and a backup has none.
    bool has_log = false;
    std::int64_t format = 0;
  };

  /// `flags` are those of open(2). Every failure here is thrown as a StoreError.
  RawFile(const std::filesystem::path& path, int flags);
  RawFile(const RawFile&) = delete;
  RawFile& operator=(const RawFile&) = delete;
  ~RawFile();

  /// Holds the file until this object goes. False if another process holds it.
  [[nodiscard]] bool try_lock() const;
  [[nodiscard]] Header header() const;
  void sync() const;

 private:
  int descriptor_;
};

/// Throws a StoreError that gives this process's user id, and the cause in `errno`.
[[noreturn]] void refuse_as_unwritable();

}  // namespace ttt::sqlite
