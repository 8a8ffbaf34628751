#include "store/sqlite/ledger.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "store/admission.hpp"

namespace ttt::sqlite {
namespace {

/// Long enough that a busy room's write is usually replaced before it has to be folded.
constexpr std::int64_t journal_slots = 8'192;

std::int64_t column(std::uint64_t revision) { return static_cast<std::int64_t>(revision); }
std::int64_t column(Lane lane) { return static_cast<std::int64_t>(lane); }
std::int64_t column(Instant at) { return at.time_since_epoch().count(); }

template <class... Leading>
void write_row(Statement& statement, const std::string& key, const Record& record, Leading... leading) {
  statement.run(leading..., key, column(record.revision), column(record.filing.lane), column(record.filing.at),
                Blob{record.body});
}

}  // namespace

Ledger::Ledger(const std::string& path, std::size_t max_rooms)
    : file_(path),
      begin_(database_.prepare("BEGIN IMMEDIATE")),
      commit_(database_.prepare("COMMIT")),
      select_(database_.prepare("SELECT revision, lane, at, body FROM records WHERE key = ?")),
      select_due_(database_.prepare("SELECT key FROM records WHERE lane = ? AND at <= ? ORDER BY at LIMIT ?")),
      append_(database_.prepare("REPLACE INTO journal VALUES (?, ?, ?, ?, ?, ?, ?)")),
      upsert_(database_.prepare("INSERT INTO records VALUES (?1, ?2, ?3, ?4, ?5) "
                                "ON CONFLICT (key) DO UPDATE SET revision = ?2, lane = ?3, at = ?4, body = ?5")),
      delete_(database_.prepare("DELETE FROM records WHERE key = ?")),
      max_rooms_(max_rooms) {
  fold_all();
}

std::optional<Record> Ledger::get(const std::string& key) {
  if (const auto found = overlay_.find(key); found != overlay_.end()) {
    return found->second.record.exists() ? found->second.record : Record{};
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
  for (const auto& [key, unfolded] : overlay_) {
    const Record& record = unfolded.record;
    if (keys.size() == limit) return keys;
    if (record.exists() && record.filing.lane == lane && record.filing.at <= until) keys.push_back(key);
  }
  try {
    select_due_.query(
        [&](const Statement& row) {
          std::string key = row.bytes(0);
          if (keys.size() < limit && !overlay_.contains(key)) keys.push_back(std::move(key));
        },
        column(lane), column(until), column(limit + overlay_.size()));
  } catch (const Corruption& error) {
    log_once(error);
  }
  return keys;
}

CommitResult Ledger::apply(Commit commit) {
  const auto revision_of = [this](const std::string& key) {
    const auto found = overlay_.find(key);
    if (found == overlay_.end()) return stored(key).revision;
    return found->second.record.exists() ? found->second.record.revision : 0;
  };
  if (!in_transaction_) begin_.run();
  in_transaction_ = true;
  const CommitResult result = admit(commit, revision_of, rooms_, max_rooms_);
  if (result != CommitResult::committed) return result;
  append(std::move(commit.first));
  if (commit.second) append(std::move(*commit.second));
  return result;
}

void Ledger::append(Write write) {
  if (std::ssize(rows_) == journal_slots) fold_oldest();
  write_row(append_, write.key, write.record, next_seq_ % journal_slots, next_seq_);
  ++next_seq_;
  auto& entry = *overlay_.try_emplace(std::move(write.key)).first;
  entry.second.record = std::move(write.record);
  ++entry.second.rows;
  rows_.push_back(&entry);
}

void Ledger::sync() {
  if (!in_transaction_) return;
  commit_.run();
  in_transaction_ = false;
}

void Ledger::fold_oldest() {
  auto& [key, unfolded] = *rows_.front();
  rows_.pop_front();
  if (--unfolded.rows > 0) return;
  if (unfolded.record.exists()) {
    write_row(upsert_, key, unfolded.record);
  } else {
    delete_.run(key);
  }
  overlay_.erase(overlay_.find(key));
}

void Ledger::fold_all() {
  database_.execute(R"sql(
    BEGIN IMMEDIATE;
    DELETE FROM records WHERE key IN (SELECT key FROM journal);
    INSERT OR IGNORE INTO records SELECT key, revision, lane, at, body FROM journal
      WHERE seq IN (SELECT max(seq) FROM journal GROUP BY key) AND length(CAST(body AS BLOB)) > 0;
    DELETE FROM journal;
    COMMIT;
  )sql");
  overlay_.clear();
  rows_.clear();
  next_seq_ = 0;
  rooms_ = static_cast<std::size_t>(database_.integer("SELECT rooms FROM tally"));
}

void Ledger::recover() {
  database_.roll_back_if_open();
  in_transaction_ = false;
  // Emptying the log first frees what space can be freed.
  database_.execute("PRAGMA wal_checkpoint(TRUNCATE)");
  fold_all();
  // Some headroom must reach the file itself, or a nearly full disk would flap between states.
  database_.execute(R"sql(
    BEGIN IMMEDIATE;
    INSERT INTO journal (body) VALUES (randomblob(131072));
    COMMIT;
    DELETE FROM journal;
    PRAGMA wal_checkpoint(TRUNCATE);
  )sql");
}

}  // namespace ttt::sqlite
