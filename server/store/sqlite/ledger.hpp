#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>

#include <boost/unordered/unordered_flat_map.hpp>

#include "store/sqlite/format.hpp"
#include "store/sqlite/journal_page.hpp"
#include "store/store.hpp"

namespace ttt::sqlite {

/// Records in SQLite. A write is added to a ring of journal pages, which costs a fraction of an update
/// in place. When its page comes round again, it is folded into its record unless it has been outdated.
/// It blocks, and throws StoreError; after a throw, nothing but `recover` may be called.
class Ledger {
 public:
  /// Enough that a busy room's write is usually outdated before it has to be folded.
  static constexpr std::int64_t journal_pages = 320;

  Ledger(const std::string& path, std::size_t max_rooms);

  /// Nothing, if the record lies on a damaged page.
  [[nodiscard]] std::optional<Record> get(const std::string& key);
  [[nodiscard]] std::vector<std::string> due(Lane lane, Instant until, std::size_t limit);
  /// Takes effect for reads at once, and is durable after `sync`.
  [[nodiscard]] CommitResult apply(const Commit& commit);
  void sync();

  /// Empties the journal into the records.
  void fold_all();
  /// Returns only if the file takes writes again.
  void recover();

  [[nodiscard]] std::size_t room_count() const { return rooms_; }

 private:
  void log_once(const Corruption& error);
  void append(const Write& write);
  void write_page();
  void fold(const Entry& entry);
  [[nodiscard]] JournalPage& page() { return pages_[static_cast<std::size_t>(seq_ % journal_pages)]; }
  [[nodiscard]] Record stored(const std::string& key);

  DatabaseFile file_;
  Database& database_ = file_.database();
  Statement begin_;
  Statement commit_;
  Statement select_;
  Statement select_due_;
  Statement write_page_;
  Statement upsert_;
  Statement delete_;

  std::size_t max_rooms_;
  std::size_t rooms_ = 0;
  bool in_transaction_ = false;
  bool corruption_logged_ = false;
  bool page_changed_ = false;
  /// The journal, mirrored, and the place in it of the page that is being filled.
  std::array<JournalPage, journal_pages> pages_;
  std::int64_t seq_ = 0;
  /// The latest entry of each key in the journal.
  boost::unordered_flat_map<std::string, Entry, std::hash<std::string>> unfolded_;
};

}  // namespace ttt::sqlite
