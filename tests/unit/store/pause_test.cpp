#include "simulation/virtual_loop.hpp"
#include "store/memory/memory_store.hpp"
#include "store/sqlite/sqlite_store.hpp"
#include "unit/catch.hpp"
#include "unit/store/fixtures.hpp"

using namespace ttt;
using namespace std::literals;

namespace {

/// Its clock can jump ahead while no timer runs, as a stopped process finds it.
template <class Loop>
struct StoppableLoop final : EventLoop {
  void post(std::function<void()> task) override { running.post(std::move(task)); }
  std::unique_ptr<Timer> make_timer(std::function<void()> action) override {
    return running.make_timer(std::move(action));
  }
  [[nodiscard]] SteadyTime now() const override { return running.now() + stopped_for; }

  Loop running;
  Millis stopped_for{};
};

struct WatchedStore : Store::Listener {
  WatchedStore() { store->add_listener(*this); }

  void on_record(const std::string& /*key*/, const Record& /*record*/) override {}
  void on_roster() override {}
  void on_recovery() override { ++recoveries; }

  StoppableLoop<VirtualLoop> loop;
  std::unique_ptr<Store> store = open_memory_store(loop, {1, 1'000});
  const Roster& roster = store->roster();
  Instant started = roster.up_since;
  int recoveries = 0;
};

}  // namespace

TEST_CASE_METHOD(WatchedStore, "neither idleness nor a short stall is an outage") {
  loop.running.run_for(1min);
  loop.stopped_for = 1'500ms;
  loop.running.run_for(0ms);
  CHECK(store->roster().up_since == started);
  loop.running.run_for(1s);
  CHECK(recoveries == 0);
}

TEST_CASE_METHOD(WatchedStore, "the first look at the clock or the roster after a pause sees an outage") {
  loop.stopped_for = 1'501ms;
  const bool clock_first = GENERATE(true, false);
  CHECK((clock_first ? store->now() : store->roster().up_since) == started + 1'501ms);
  CHECK(roster.up_since == started + 1'501ms);
  CHECK(recoveries == 0);
  loop.running.run_for(5s);
  CHECK(recoveries == 1);
  CHECK(store->roster().up_since == started + 1'501ms);
}

TEST_CASE_METHOD(WatchedStore, "a pause is reported even if nobody looks") {
  loop.stopped_for = 5s;
  loop.running.run_for(1s);
  CHECK(recoveries == 1);
}

TEST_CASE("a commit that waits out a pause is not taken for a failure of the disk") {
  const ScratchFolder folder;
  StoppableLoop<AsioLoop> loop;
  const auto store = open_sqlite_store(loop, folder / "rooms.db", {1, 1'000});
  std::optional<CommitResult> result;
  store->commit({{room_write("a", 1, "room")}}, [&](CommitResult given) { result = given; });
  loop.stopped_for = 5s;
  while (!result) loop.running.context().run_one();
  CHECK(result == CommitResult::committed);
}
