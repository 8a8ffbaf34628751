#pragma once

#include <span>
#include <string>
#include <string_view>

#include "store/sqlite/database.hpp"

namespace ttt::sqlite {

/// Step N is the SQL that turns format N into format N + 1; format 0 is an empty file.
using Migrations = std::span<const std::string_view>;

/// Steps are only ever appended: each one has been run on somebody's data.
[[nodiscard]] Migrations released_migrations();

/// A database file that is ours, held against other servers, and in the newest format.
class DatabaseFile {
 public:
  /// Creates the file if there is none. A file that is refused, with a StoreError, is left as it was.
  explicit DatabaseFile(const std::string& path, Migrations migrations = released_migrations());

  [[nodiscard]] Database& database() { return database_; }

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

  Claim claim_;
  Database database_;
};

}  // namespace ttt::sqlite
