#pragma once

#include <deque>
#include <string>
#include <unordered_map>

#include "store/sqlite/format.hpp"
#include "store/store.hpp"

namespace ttt::sqlite {

/// Records in SQLite. A write goes to the next slot of a journal, which costs a fraction of an update
/// in place. When the slot comes round again, it is folded into its record unless it has been outdated.
/// It blocks, and throws StoreError; after a throw, nothing but `recover` may be called.
class Ledger {
 public:
  Ledger(const std::string& path, std::size_t max_rooms);

  /// Nothing, if the record lies on a damaged page.
  [[nodiscard]] std::optional<Record> get(const std::string& key);
  [[nodiscard]] std::vector<std::string> due(Lane lane, Instant until, std::size_t limit);
  /// Takes effect for reads at once, and is durable after `sync`.
  [[nodiscard]] CommitResult apply(Commit commit);
  void sync();

  /// Empties the journal into the records.
  void fold_all();
  /// Returns only if the file takes writes again.
  void recover();

  [[nodiscard]] std::size_t room_count() const { return rooms_; }

 private:
  struct Unfolded {
    Record record;
    /// How many rows of the journal are this key's.
    std::size_t rows = 0;
  };
  using Overlay = std::unordered_map<std::string, Unfolded>;

  void log_once(const Corruption& error);
  void append(Write write);
  void fold_oldest();
  [[nodiscard]] Record stored(const std::string& key);

  DatabaseFile file_;
  Database& database_ = file_.database();
  Statement begin_;
  Statement commit_;
  Statement select_;
  Statement select_due_;
  Statement append_;
  Statement upsert_;
  Statement delete_;

  std::size_t max_rooms_;
  std::size_t rooms_ = 0;
  bool in_transaction_ = false;
  bool corruption_logged_ = false;
  /// The journal, mirrored: the latest record of each key in it, and its rows from oldest to newest.
  Overlay overlay_;
  std::deque<Overlay::value_type*> rows_;
  std::int64_t next_seq_ = 0;
};

}  // namespace ttt::sqlite
