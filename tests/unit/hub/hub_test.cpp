#include "hub/hub.hpp"

#include <list>

#include "simulation/link.hpp"
#include "simulation/node.hpp"
#include "unit/catch.hpp"

using namespace ttt;
using namespace std::chrono_literals;

namespace {

struct Visitor {
  Visitor(VirtualLoop& on, Hub& hub, const Address& address = {})
      : loop(on), link(on, hub, [this](const Json& message) { heard.push_back(message); }, address) {}

  /// The last message heard once the request has been dealt with.
  Json ask(const Json& request) {
    link.write(request.dump());
    loop.run_for(20ms);
    return heard.back();
  }

  VirtualLoop& loop;
  std::vector<Json> heard;
  Link link;
};

struct World {
  Visitor visitor(std::uint8_t address = 0) { return {loop, node.hub, {address}}; }

  VirtualLoop loop;
  Dice dice{1};
  Engine engine{loop, dice};
  Node node{engine, {.ttl = 60s}, true};
};

}  // namespace

TEST_CASE_METHOD(World, "a bot's move comes before the next reply") {
  auto player = visitor();
  player.link.write(R"({"type":"create","opponent":"bot","mark":"O"})");
  player.ask({{"type", "ping"}});
  REQUIRE(player.heard.size() == 4);
  CHECK(player.heard[1]["moves"].empty());
  CHECK(player.heard[2]["moves"].size() == 1);
  CHECK(player.heard[3]["type"] == "pong");
}

TEST_CASE_METHOD(World, "spectators and second tabs disturb nobody") {
  auto host = visitor();
  const Json room = host.ask({{"type", "create"}})["room"];
  visitor().ask({{"type", "watch"}, {"room", room}});
  visitor().ask({{"type", "resume"}, {"room", room}, {"token", host.heard[0]["token"]}});
  loop.run_for(10min);
  CHECK(host.heard.size() == 2);
}

TEST_CASE_METHOD(World, "a crowd sees every state while other work goes on and some of it leaves") {
  auto both = visitor();
  const Json room = both.ask({{"type", "create"}, {"opponent", "self"}})["room"];
  std::list<Visitor> crowd;
  for (int count = 0; count < 200; ++count) crowd.emplace_back(loop, node.hub).ask({{"type", "watch"}, {"room", room}});

  const auto has_seen_a_move = [](const Visitor& spectator) { return spectator.heard.size() > 2; };
  std::ptrdiff_t served_before_other_work = 0;
  both.link.on_message = [&](const Json& state) {
    if (state["moves"].size() > 1) return;
    loop.post([&] {
      served_before_other_work = std::ranges::count_if(crowd, has_seen_a_move);
      crowd.remove_if([&](const Visitor&) { return dice.one_in(4); });
    });
  };
  both.link.write(R"({"type":"move","cell":0})");
  both.ask({{"type", "move"}, {"cell", 1}});

  CHECK(served_before_other_work > 0);
  CHECK(served_before_other_work < 100);
  for (const Visitor& spectator : crowd) {
    REQUIRE(spectator.heard.size() == 4);
    CHECK(spectator.heard[2]["moves"].size() == 1);
  }
}

TEST_CASE_METHOD(World, "a flag falls in a room that nobody is in") {
  std::string code;
  {
    auto both = visitor();
    code = both.ask({{"type", "create"}, {"opponent", "self"}, {"clock", {{"initial_ms", 1'000}}}})["room"];
    for (const int cell : {0, 1}) both.ask({{"type", "move"}, {"cell", cell}});
  }
  loop.run_for(100ms);
  CHECK(node.hub.loaded_rooms() == 0);
  CHECK(engine.table.get(code).filing.lane == Lane::deadline);
  loop.run_for(2s);
  CHECK(engine.table.get(code).filing.lane == Lane::played);
}

TEST_CASE_METHOD(World, "a departure during an outage is recorded when it ends") {
  auto host = visitor();
  auto guest = visitor();
  guest.ask({{"type", "join"}, {"room", host.ask({{"type", "create"}})["room"]}});
  engine.begin_outage();
  CHECK(host.ask({{"type", "move"}, {"cell", 0}})["code"] == "unavailable");
  CHECK(guest.ask({{"type", "leave"}})["type"] == "left");
  engine.end_outage();
  loop.run_for(1s);
  CHECK(host.heard.back()["players"]["O"]["connected"] == false);
}

TEST_CASE_METHOD(World, "after an outage rooms are caught up a page at a time") {
  std::list<Visitor> players;
  for (int count = 0; count < 600; ++count)
    players.emplace_back(loop, node.hub).ask({{"type", "create"}, {"opponent", "self"}});
  int writes = 0;
  engine.on_write = [&](const Write&) { ++writes; };
  engine.end_outage();
  loop.run_for(10ms);
  CHECK(writes > 0);
  CHECK(writes < 300);
  loop.run_for(200ms);
  CHECK(writes == 600);
}

TEST_CASE_METHOD(World, "a seeker whose room is lost is told to ask again") {
  auto seeker = visitor();
  const std::string code = seeker.ask({{"type", "match"}})["room"];
  REQUIRE(engine.table.apply({{Write{code, {.revision = 2}}}}) == CommitResult::committed);
  engine.end_outage();
  loop.run_for(1s);
  CHECK(seeker.link.closed_for == Disconnect::room_lost);
}

TEST_CASE_METHOD(World, "whoever watches a seeker is told when the seeker leaves") {
  auto seeker = visitor();
  auto watcher = visitor();
  watcher.ask({{"type", "watch"}, {"room", seeker.ask({{"type", "match"}})["room"]}});
  CHECK(seeker.ask({{"type", "leave"}})["type"] == "left");
  CHECK(!seeker.link.closed_for);
  CHECK(watcher.link.closed_for == Disconnect::room_lost);
}

TEST_CASE_METHOD(World, "a crowded seat drops its quietest connection and not the opponent's") {
  auto guest = visitor();
  auto host = visitor();
  const Json room = host.ask({{"type", "create"}})["room"];
  guest.ask({{"type", "join"}, {"room", room}});
  std::list<Visitor> tabs;
  for (int count = 0; count < Audience::max_connections_a_seat; ++count) {
    REQUIRE(!guest.link.closed_for);
    tabs.emplace_back(loop, node.hub).ask({{"type", "resume"}, {"room", room}, {"token", guest.heard[0]["token"]}});
  }
  CHECK(guest.link.closed_for == Disconnect::seat_crowded);
  CHECK(!host.link.closed_for);
  CHECK(tabs.back().heard.back()["you"] == "O");
}

TEST_CASE_METHOD(World, "a damaged record is refused by name and then expires") {
  const Lane lane = GENERATE(Lane::deadline, Lane::played);
  REQUIRE(engine.table.apply({{Write{"7KQ2M9XD", {1, "damaged", {lane, loop.instant()}}}}}) == CommitResult::committed);
  const Json refusal = visitor().ask({{"type", "watch"}, {"room", "7KQ2M9XD"}});
  CHECK(refusal["code"] == "room_not_found");
  CHECK(refusal["message"] == "this room's stored record is damaged");
  loop.run_for(50s);
  CHECK(engine.table.get("7KQ2M9XD").body == "damaged");
  loop.run_for(12s);
  CHECK(engine.table.room_count() == 0);
}

TEST_CASE_METHOD(World, "guessing codes shuts an address out of everything but its own seats") {
  auto host = visitor();
  const Json room = host.ask({{"type", "create"}})["room"];
  const Json token = host.heard[0]["token"];
  auto guesser = visitor();
  for (int guess = 0; guess < 100; ++guess) guesser.link.write(R"({"type":"watch","room":"no such room"})");
  CHECK(guesser.ask({{"type", "watch"}, {"room", room}})["code"] == "rate_limited");
  CHECK(guesser.heard[99]["code"] == "room_not_found");
  CHECK(guesser.heard[100]["retry_after_ms"] == 500);

  CHECK(guesser.ask({{"type", "resume"}, {"room", room}, {"token", "wrong"}})["code"] == "rate_limited");
  CHECK(guesser.ask({{"type", "join"}, {"room", room}, {"token", dice.token()}})["code"] == "rate_limited");
  CHECK(visitor().ask({{"type", "join"}, {"room", room}, {"token", token}})["you"] == "X");
  CHECK(visitor(1).ask({{"type", "watch"}, {"room", room}})["you"] == "spectator");
  loop.run_for(500ms);
  CHECK(guesser.ask({{"type", "watch"}, {"room", room}})["you"] == "spectator");
}

TEST_CASE("an address may open a burst of rooms and then twenty a second") {
  VirtualLoop loop;
  AddressLimits limits(loop, true);
  const auto rooms_allowed = [&] {
    int count = 0;
    while (!limits.charge_new_room({})) ++count;
    return count;
  };
  CHECK(rooms_allowed() == 1'000);
  loop.run_for(1s);
  CHECK(rooms_allowed() == 20);
  loop.run_for(1h);
  CHECK(rooms_allowed() == 1'000);
}

TEST_CASE("the table of addresses is bounded and forgets the quietest first") {
  const VirtualLoop loop;
  AddressLimits limits(loop, true);
  const Address guesser{0xFF, 0xFF, 0xFF, 0xFF};
  for (std::uint64_t number = 0; number < AddressLimits::capacity + 100; ++number) {
    limits.charge_miss(number % 1'000 == 0 || number < 100 ? guesser : Address{});
    limits.charge_miss(std::bit_cast<Address>(std::array{number, number}));
  }
  CHECK(limits.size() == AddressLimits::capacity);
  CHECK(limits.check_misses(guesser));
}
