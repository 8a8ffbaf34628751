#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "store/sqlite/database.hpp"
#include "store/sqlite/format.hpp"

namespace ttt::sqlite {

/// A database file that is ours, held against other servers, and in the newest format.
class DatabaseFile {
 public:
  /// Creates the file if there is none. A file that is refused, with a StoreError, is left as it was.
  explicit DatabaseFile(const std::string& path, Migrations migrations = released_migrations());

  [[nodiscard]] Database& database() { return database_; }

  /// Throws a StoreError if the file or its log has been deleted or replaced. SQLite would go on writing
  /// to a file that has no name, and the next start would find none of it.
  void check_in_place();
  /// Logs a warning when the write-ahead log outgrows its usual size, as it does beside a long reader.
  void warn_of_long_log();

 private:
  /// Outlives the connection, since closing any descriptor of a file drops SQLite's locks on it.
  class Claim {
   public:
    Claim(const std::string& path, Migrations migrations);
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

   private:
    int descriptor_;
  };

  /// A path, and the inode that it named when the database was opened.
  using OpenFile = std::pair<std::string, std::uint64_t>;

  Claim claim_;
  std::string path_;
  Database database_;
  std::vector<OpenFile> open_files_;
  bool in_place_ = true;
  bool log_is_long_ = false;
};

}  // namespace ttt::sqlite
