#include "record/room_record.hpp"

#include "unit/catch.hpp"
#include "unit/room/table.hpp"

using namespace ttt;

TEST_CASE("every room comes back from its record unchanged") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    play_at_random(seed, [](const Table& table) { REQUIRE(decode_room(encode_room(table.room)) == table.room); });
  }
}

TEST_CASE("any flipped bit or lost tail is noticed") {
  auto table = Table::with_two_players({.time_control = TimeControl{5s}});
  table.play({0, 1, 2});
  const std::string body = encode_room(table.room);
  for (std::size_t index = 0; index < body.size(); ++index) {
    REQUIRE(!decode_room(body.substr(0, index)));
    for (int bit = 0; bit < 8; ++bit) {
      std::string damaged = body;
      damaged[index] = static_cast<char>(damaged[index] ^ (1 << bit));
      REQUIRE(!decode_room(damaged));
    }
  }
}

TEST_CASE("a record of a room that play cannot reach is refused") {
  Room room = Table::with_two_players({.time_control = TimeControl{5s}}).room;
  SECTION("the wrong clock runs") { room.clock->running = Mark::o; }
  SECTION("a bot room has no bot") { room.kind = RoomKind::bot; }
  SECTION("moves were made against nobody") {
    room.game = room.game.after(0);
    room.guest.reset();
  }
  CHECK(!decode_room(encode_room(room)));
}

TEST_CASE("a room is filed under whatever happens to it first") {
  auto table = Table::with_two_players({.time_control = TimeControl{5s}});
  CHECK(filing_of(table.room, table.policy) == Filing{Lane::unplayed, table.now});
  table.play({0});
  CHECK(filing_of(table.room, table.policy) == Filing{Lane::played, table.now});
  table.play({1});
  CHECK(filing_of(table.room, table.policy) == Filing{Lane::deadline, table.now + 5s});
  CHECK(filing_of(table.room, {.ttl = 2s}) == Filing{Lane::played, table.now});
}
