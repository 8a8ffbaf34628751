#include "store/sqlite/ledger.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "store/admission.hpp"

namespace ttt::sqlite {
namespace {

std::int64_t column(std::uint64_t revision) { return static_cast<std::int64_t>(revision); }
std::int64_t column(Lane lane) { return static_cast<std::int64_t>(lane); }
std::int64_t column(Instant at) { return at.time_since_epoch().count(); }

}  // namespace

Ledger::Ledger(const std::string& path, std::size_t max_rooms)
    : file_(path),
      begin_(database_.prepare("BEGIN IMMEDIATE")),
      commit_(database_.prepare("COMMIT")),
      select_(database_.prepare("SELECT revision, lane, at, body FROM records WHERE key = ?")),
      select_due_(database_.prepare("SELECT key FROM records WHERE lane = ? AND at <= ? ORDER BY at LIMIT ?")),
      write_page_(database_.prepare("REPLACE INTO journal VALUES (?, ?, ?, ?)")),
      upsert_(database_.prepare("INSERT INTO records VALUES (?1, ?2, ?3, ?4, ?5) "
                                "ON CONFLICT (key) DO UPDATE SET revision = ?2, lane = ?3, at = ?4, body = ?5")),
      delete_(database_.prepare("DELETE FROM records WHERE key = ?")),
      max_rooms_(max_rooms) {
  fold_all();
}

std::optional<Record> Ledger::get(const std::string& key) {
  if (const auto found = unfolded_.find(key); found != unfolded_.end()) {
    const Entry& entry = found->second;
    return entry.body.empty() ? Record{} : Record{entry.revision, std::string(entry.body), entry.filing};
  }
  try {
    return stored(key);
  } catch (const Corruption& error) {
    log_once(error);
    return std::nullopt;
  }
}

void Ledger::log_once(const Corruption& error) {
  if (!std::exchange(corruption_logged_, true)) spdlog::error("some rooms cannot be read: {}", error.what());
}

Record Ledger::stored(const std::string& key) {
  Record record;
  select_.query(
      [&](const Statement& row) {
        record = {static_cast<std::uint64_t>(row.integer(0)),
                  row.bytes(3),
                  {static_cast<Lane>(row.integer(1)), Instant(Millis(row.integer(2)))}};
        // A body damaged into nothing must not pass for a deletion, or it could never be removed.
        if (record.body.empty()) record.body = "?";
      },
      key);
  return record;
}

std::vector<std::string> Ledger::due(Lane lane, Instant until, std::size_t limit) {
  std::vector<std::string> keys;
  for (const auto& [key, entry] : unfolded_) {
    if (keys.size() == limit) return keys;
    if (!entry.body.empty() && entry.filing.lane == lane && entry.filing.at <= until) keys.push_back(key);
  }
  try {
    select_due_.query(
        [&](const Statement& row) {
          std::string key = row.bytes(0);
          if (keys.size() < limit && !unfolded_.contains(key)) keys.push_back(std::move(key));
        },
        column(lane), column(until), column(limit + unfolded_.size()));
  } catch (const Corruption& error) {
    log_once(error);
  }
  return keys;
}

CommitResult Ledger::apply(const Commit& commit) {
  const auto revision_of = [this](const std::string& key) {
    const auto found = unfolded_.find(key);
    if (found == unfolded_.end()) return stored(key).revision;
    return found->second.body.empty() ? 0 : found->second.revision;
  };
  if (!in_transaction_) begin_.run();
  in_transaction_ = true;
  const CommitResult result = admit(commit, revision_of, rooms_, max_rooms_);
  if (result != CommitResult::committed) return result;
  append(commit.first);
  if (commit.second) append(*commit.second);
  return result;
}

void Ledger::append(const Write& write) {
  if (!page().has_space_for(write)) {
    write_page();
    ++seq_;
    page().for_each_entry([this](const Entry& entry) {
      const auto latest = unfolded_.find(std::string(entry.key));
      if (latest->second.key.data() != entry.key.data()) return;
      fold(entry);
      unfolded_.erase(latest);
    });
    page().clear();
  }
  unfolded_[write.key] = page().add(write);
  page_changed_ = true;
}

void Ledger::write_page() {
  if (!std::exchange(page_changed_, false)) return;
  write_page_.run(seq_ % journal_pages, seq_, Blob{page().checksum(seq_)}, Blob{page().bytes()});
}

void Ledger::sync() {
  if (!in_transaction_) return;
  write_page();
  commit_.run();
  in_transaction_ = false;
}

void Ledger::fold(const Entry& entry) {
  if (entry.body.empty()) return delete_.run(entry.key);
  upsert_.run(entry.key, column(entry.revision), column(entry.filing.lane), column(entry.filing.at), Blob{entry.body});
}

void Ledger::fold_all() {
  begin_.run();
  // Pages are counted from the first, so that a gap fails the checksum of the one after it.
  std::int64_t seq = database_.integer("SELECT min(seq) FROM journal");
  database_.prepare("SELECT page, checksum FROM journal WHERE slot >= 0 ORDER BY seq").query([&](const Statement& row) {
    JournalPage(row.bytes(0), seq++, row.bytes(1)).for_each_entry([this](const Entry& entry) { fold(entry); });
  });
  database_.execute("DELETE FROM journal; COMMIT");
  unfolded_.clear();
  for (JournalPage& each : pages_) each.clear();
  page_changed_ = false;
  seq_ = 0;
  rooms_ = static_cast<std::size_t>(database_.integer("SELECT rooms FROM tally"));
}

void Ledger::recover() {
  database_.roll_back_if_open();
  in_transaction_ = false;
  // Emptying the log first frees what space can be freed.
  database_.execute("PRAGMA wal_checkpoint(TRUNCATE)");
  fold_all();
  // Some headroom must reach the file itself, or a nearly full disk would flap between states. It is no page.
  database_.execute(R"sql(
    BEGIN IMMEDIATE;
    INSERT INTO journal (slot, page) VALUES (-1, randomblob(131072));
    COMMIT;
    DELETE FROM journal;
    PRAGMA wal_checkpoint(TRUNCATE);
  )sql");
}

}  // namespace ttt::sqlite
