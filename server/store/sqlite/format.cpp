#include "store/sqlite/format.hpp"

#include <array>
#include <string>

#include "store/sqlite/old_journal.hpp"

namespace ttt::sqlite {
namespace {

void to_format_1(Database& database) {
  database.execute(R"sql(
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
)sql");
}

void to_format_2(Database& database) {
  database.execute(R"sql(
  DELETE FROM records WHERE key IN (SELECT key FROM journal);
  INSERT OR IGNORE INTO records SELECT key, revision, lane, at, body FROM journal
    WHERE seq IN (SELECT max(seq) FROM journal GROUP BY key) AND length(CAST(body AS BLOB)) > 0;
  DROP TABLE journal;

  -- Recent writes, in a ring of pages. A key's last entry, by seq, overrides its row in records.
  CREATE TABLE journal (slot INTEGER PRIMARY KEY, seq INTEGER, checksum BLOB, page BLOB);
)sql");
}

void to_format_3(Database& database) {
  replay_old_journal(database);
  database.execute(R"sql(
  DROP TABLE journal;

  -- Finished games. Each room numbers its own, from 1.
  CREATE TABLE history (
    key TEXT NOT NULL, number INTEGER NOT NULL, body BLOB NOT NULL, PRIMARY KEY (key, number)
  ) WITHOUT ROWID;
  CREATE TRIGGER history_gone AFTER DELETE ON records BEGIN DELETE FROM history WHERE key = old.key; END;
)sql");
}

void to_format_4(Database& database) {
  database.execute(R"sql(
  ALTER TABLE tally ADD COLUMN games INTEGER NOT NULL DEFAULT 0;
  UPDATE tally SET games = (SELECT count(*) FROM history);
  CREATE TRIGGER game_added AFTER INSERT ON history BEGIN UPDATE tally SET games = games + 1; END;
  CREATE TRIGGER game_gone AFTER DELETE ON history BEGIN UPDATE tally SET games = games - 1; END;
)sql");
}

constexpr std::array<Migration, 4> migration_steps{to_format_1, to_format_2, to_format_3, to_format_4};

}  // namespace

Migrations released_migrations() { return migration_steps; }

void check_format(std::int64_t format, Migrations migrations) {
  if (format >= 0 && format <= std::ssize(migrations)) return;
  throw StoreError("it is in format " + std::to_string(format) +
                   ", from a newer release; this one reads up to format " + std::to_string(migrations.size()));
}

void migrate(Database& database, Migrations migrations) {
  const std::int64_t format = database.integer("PRAGMA user_version");
  check_format(format, migrations);
  if (format == std::ssize(migrations)) return;
  database.execute("BEGIN IMMEDIATE; PRAGMA application_id = " + std::to_string(application_id));
  for (const Migration step : migrations.subspan(static_cast<std::size_t>(format))) step(database);
  database.execute("PRAGMA user_version = " + std::to_string(migrations.size()) + "; COMMIT");
}

}  // namespace ttt::sqlite
