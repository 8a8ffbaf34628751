#include <fstream>
#include <map>
#include <random>
#include <sstream>

#include "hub/secrets.hpp"
#include "record/room_record.hpp"
#include "simulation/virtual_loop.hpp"
#include "store/memory/record_table.hpp"
#include "store/sqlite/ledger.hpp"
#include "store/sqlite/sqlite_store.hpp"
#include "unit/catch.hpp"
#include "unit/game/games.hpp"
#include "unit/store/fixtures.hpp"

using namespace ttt;
using namespace ttt::sqlite;
using namespace std::literals;

namespace {

std::string bytes_of(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::vector<std::string_view> with_one_more(std::string_view step) {
  std::vector steps(released_migrations().begin(), released_migrations().end());
  steps.push_back(step);
  return steps;
}

void store_one_room(const std::string& path) {
  Ledger ledger(path, 10);
  REQUIRE(ledger.apply({room_write("a", 1, "room")}) == CommitResult::committed);
  ledger.sync();
}

std::vector<std::string> sorted(std::vector<std::string> keys) {
  std::ranges::sort(keys);
  return keys;
}

}  // namespace

TEST_CASE("every commit is synced in full to a write-ahead log") {
  const ScratchFolder folder;
  DatabaseFile file(folder / "rooms.db");
  constexpr int full = 2;
  CHECK(file.database().integer("PRAGMA synchronous") == full);
  CHECK(file.database().integer("SELECT journal_mode = 'wal' FROM pragma_journal_mode") == 1);
}

TEST_CASE("the journal and its folding behave as a plain table does") {
  const ScratchFolder folder;
  constexpr std::size_t max_rooms = 2'500;
  auto ledger = std::make_unique<Ledger>(folder / "rooms.db", max_rooms);
  RecordTable model(max_rooms);
  std::mt19937 random(1);
  const auto check_agreement = [&] {
    REQUIRE(ledger->room_count() == model.room_count());
    for (const Lane lane : room_lanes) {
      const Instant until(50ms);
      REQUIRE(sorted(ledger->due(lane, until, max_rooms)) == sorted(model.due(lane, until, max_rooms)));
      for (const std::string& key : model.due(lane, Instant::max(), max_rooms))
        REQUIRE(ledger->get(key) == model.get(key));
    }
  };

  // Enough writes to wrap the journal several times, over both busy and quiet keys.
  for (int step = 1; step <= 40'000; ++step) {
    const std::string key = std::to_string(random() % (step % 2 == 0 ? 20 : 4'000));
    // Pages fill by count or by size, and now and then a write is larger than a page.
    const std::size_t padding = random() % (step % 100 == 0 ? 2 * JournalPage::usual_size : 200);
    Write write = room_write(key, model.get(key).revision + 1, std::to_string(step) + std::string(padding, '\0'),
                             room_lanes[random() % 3], static_cast<int>(random() % 100));
    if (write.record.revision > 1 && random() % 5 == 0) write.record = {.revision = write.record.revision};
    REQUIRE(ledger->apply({write}) == model.apply({write}));
    if (step % 500 == 0 || step % 500 == 3) ledger->sync();
    if (step % 10'000 == 0) check_agreement();
    if (step == 25'000) {
      ledger.reset();
      ledger = std::make_unique<Ledger>(folder / "rooms.db", max_rooms);
      check_agreement();
    }
  }
  CHECK(Database(folder / "rooms.db").integer("SELECT count(*) FROM journal") == Ledger::journal_pages);
}

TEST_CASE("recovery forgets what was not synced and keeps what was") {
  const ScratchFolder folder;
  store_one_room(folder / "rooms.db");
  Ledger ledger(folder / "rooms.db", 10);
  REQUIRE(ledger.apply({room_write("a", 2, "lost"), room_write("b", 1, "lost")}) == CommitResult::committed);
  ledger.recover();
  CHECK(ledger.get("a").value().body == "room");
  CHECK(!ledger.get("b").value().exists());
  CHECK(ledger.room_count() == 1);
}

TEST_CASE("a store that cannot write says so and recovers as the end of an outage") {
  const ScratchFolder folder;
  BlockingStore db;
  db.store = open_sqlite_store(db.loop, folder / "rooms.db", 10);
  const Instant started = db.store->roster().up_since;
  Database intruder(folder / "rooms.db");
  intruder.execute("BEGIN IMMEDIATE");
  CHECK(db.commit(room_write("a", 1, "room")) == CommitResult::unavailable);
  CHECK(!db.store->is_ready());

  intruder.execute("ROLLBACK");
  db.run_until([&] { return db.store->is_ready(); });
  CHECK(db.store->roster().up_since > started);
  CHECK(db.commit(room_write("a", 1, "room")) == CommitResult::committed);
}

TEST_CASE("a lone commit is synced at once and those in the next millisecond share a sync") {
  /// Time stands still, but the store's thread can post.
  struct Loop final : EventLoop {
    void post(std::function<void()> task) override { real.loop.post(std::move(task)); }
    [[nodiscard]] SteadyTime now() const override { return time.now(); }
    std::unique_ptr<Timer> make_timer(std::function<void()> action) override {
      return time.make_timer(std::move(action));
    }

    BlockingStore real;
    VirtualLoop time;
  } loop;
  const ScratchFolder folder;
  const auto store = open_sqlite_store(loop, folder / "rooms.db", 10);
  int committed = 0;
  const auto commit = [&](const char* key) {
    store->commit({room_write(key, 1, "room")},
                  [&](CommitResult result) { committed += result == CommitResult::committed ? 1 : 0; });
    loop.real.loop.context().restart();
    loop.real.loop.context().poll();
  };
  commit("a");
  loop.real.run_until([&] { return committed == 1; });

  const auto log_size = std::filesystem::file_size(folder / "rooms.db-wal");
  for (const char* key : {"b", "c", "d"}) commit(key);
  loop.time.run_for(1ms);
  loop.real.run_until([&] { return committed == 4; });
  constexpr std::size_t one_frame = 24 + 4'096;
  CHECK(std::filesystem::file_size(folder / "rooms.db-wal") - log_size == one_frame);
}

TEST_CASE("a damaged page costs only the rooms on it") {
  const ScratchFolder folder;
  const std::string path = folder / "rooms.db";
  {
    Ledger ledger(path, 1'000);
    for (int key = 100; key < 400; ++key) {
      REQUIRE(
          ledger.apply({room_write(std::to_string(key), 1, "room " + std::to_string(key) + std::string(200, '.'))}) ==
          CommitResult::committed);
    }
    ledger.sync();
    ledger.fold_all();
  }
  Database(path).execute("VACUUM INTO '" + folder / "damaged.db" + "'");
  constexpr std::size_t page_size = 4'096;
  std::string bytes = bytes_of(folder / "damaged.db");
  bytes.replace(bytes.rfind("room 250") / page_size * page_size, page_size, page_size, '\xFF');
  std::ofstream(folder / "damaged.db", std::ios::binary) << bytes;

  BlockingStore db;
  db.store = open_sqlite_store(db.loop, folder / "damaged.db", 1'000);
  CHECK(!db.await<std::optional<Record>>([&](auto done) { db.store->load("250", done); }));
  CHECK(db.store->is_ready());
  CHECK(db.load("100").body.starts_with("room 100"));
  CHECK(db.commit(room_write("100", 2, "moved")) == CommitResult::committed);
}

TEST_CASE("a damaged journal is refused and kept") {
  const ScratchFolder folder;
  const std::string path = folder / "rooms.db";
  {
    Ledger ledger(path, 1'000);
    for (std::size_t key = 0; key < 3 * JournalPage::max_entries; ++key) {
      REQUIRE(ledger.apply({room_write(std::to_string(key), 1, "room")}) == CommitResult::committed);
    }
    ledger.sync();
  }
  const std::string damage =
      GENERATE("UPDATE journal SET page = substr(page, 1, 25)", "UPDATE journal SET page = page || x'01'",
               "UPDATE journal SET page = x'0100FFFFFFFF' || substr(page, 7)",
               // Each of these still reads as a journal, of fewer writes or in another order.
               "UPDATE journal SET page = x'0100D0070000' || substr(page, 7) || zeroblob(4000) WHERE seq = 0",
               "UPDATE journal SET page = zeroblob(4000) WHERE seq = 2", "UPDATE journal SET page = NULL WHERE seq = 2",
               "UPDATE journal SET seq = 3 WHERE seq = 0", "UPDATE journal SET seq = NULL WHERE seq = 2",
               "DELETE FROM journal WHERE seq = 1");
  CAPTURE(damage);
  Database(path).execute(damage);
  const auto pages = Database(path).integer("SELECT count(*) FROM journal");
  CHECK_THROWS_WITH(Ledger(path, 1'000), "a page of its journal is damaged");
  CHECK(Database(path).integer("SELECT count(*) FROM journal") == pages);
}

TEST_CASE("the headroom that a recovery was cut off in writing is no damage") {
  const ScratchFolder folder;
  const std::string path = folder / "rooms.db";
  store_one_room(path);
  Database(path).execute("INSERT INTO journal (slot, page) VALUES (-1, x'FFFF')");
  CHECK(Ledger(path, 10).get("a").value().body == "room");
}

TEST_CASE("an older file is migrated once and an older release then refuses it") {
  const ScratchFolder folder;
  const std::string path = folder / "rooms.db";
  store_one_room(path);
  const auto steps = with_one_more("ALTER TABLE journal ADD COLUMN note; UPDATE journal SET note = page");
  for (int opening = 0; opening < 2; ++opening) {
    DatabaseFile file(path, steps);
    CHECK(file.database().integer("PRAGMA user_version") == std::ssize(steps));
    CHECK(file.database().integer("SELECT count(*) FROM journal WHERE note = page") == 1);
  }
  const std::string migrated = bytes_of(path);
  CHECK_THROWS_AS(DatabaseFile(path), StoreError);
  CHECK(bytes_of(path) == migrated);
}

TEST_CASE("a migration that fails changes nothing") {
  const ScratchFolder folder;
  store_one_room(folder / "rooms.db");
  const auto steps = with_one_more("DELETE FROM journal; DELETE FROM records; SELECT nonsense");
  CHECK_THROWS_AS(DatabaseFile(folder / "rooms.db", steps), StoreError);
  CHECK(Ledger(folder / "rooms.db", 10).get("a").value().body == "room");
}

// The files are never to be rewritten. Each holds the same rooms, the last two of them still in the journal.
TEST_CASE("a database of each format opens whole") {
  const ScratchFolder folder;
  const std::size_t format = GENERATE(range(std::size_t{1}, released_migrations().size() + 1));
  CAPTURE(format);
  std::filesystem::copy(TEST_DATA "/format-" + std::to_string(format) + ".db", folder / "rooms.db");
  Ledger ledger(folder / "rooms.db", 10);
  CHECK(ledger.room_count() == 4);
  const auto room_at = [&](const char* code) { return decode_room(ledger.get(code).value().body).value(); };

  const Room rematch = room_at("5BCP37F1");
  CHECK(rematch.game == play(Variant::recursive, {0, 1, 2, 4, 3, 5, 7, 6, 8, 0}));
  CHECK(rematch.version == 19);
  CHECK(rematch.game_number == 2);
  CHECK(rematch.host_mark == Mark::o);
  CHECK(rematch.host.name == "Ada \U0001F600");
  CHECK(rematch.host.wins == 1);
  CHECK(rematch.role_of(hash_token("OTTbvtt5EgxpdNqy0PIiTA")) == Role::host);
  CHECK(rematch.role_of(hash_token("zG8JLytp4G4q7H0zrBE12A")) == Role::guest);
  CHECK(rematch.clock.value().control == TimeControl{24h, 2s});
  CHECK(rematch.clock.value().running == Mark::x);

  const Room waiting = room_at("75S0K924");
  CHECK(waiting.status() == Status::waiting);
  CHECK(waiting.game.variant() == Variant::classic);

  const Room resigned = room_at("E69JWZ8V");
  CHECK(resigned.guest.value().bot == Bot{Level::perfect, 7});
  CHECK(resigned.game.outcome() == Outcome{Mark::x, Reason::resignation});

  CHECK(room_at("AD3KB88F").kind == RoomKind::match);
  CHECK(ledger.get("match:recursive").value().revision == 2);
}
