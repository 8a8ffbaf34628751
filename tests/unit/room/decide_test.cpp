#include "unit/catch.hpp"
#include "unit/room/table.hpp"

using namespace ttt;

TEST_CASE("the second seat goes to the first who asks") {
  Table table;
  CHECK(table.room.status() == Status::waiting);
  CHECK(table.ask(Role::spectator, Sit{{"Guest", guest_token}}) == "ok");
  CHECK(table.room.status() == Status::playing);
  CHECK(table.room.version == 2);
  CHECK(table.ask(Role::spectator, Sit{{"Late", TokenHash{3}}}) == "room_full");
}

TEST_CASE("a join with a token that holds a seat resumes it") {
  Table table;
  const Room before = table.room;
  CHECK(table.ask(Role::spectator, Sit{{"Again", host_token}}) == "ok");
  CHECK(table.room == before);
}

TEST_CASE("only a seat's token returns to it and a bot's seat has none") {
  Table table({.kind = RoomKind::bot, .bot = Bot{}});
  CHECK(table.ask(Role::spectator, Return{host_token}) == "ok");
  CHECK(table.ask(Role::spectator, Return{guest_token}) == "bad_token");
  CHECK(table.ask(Role::spectator, Return{table.room.guest->token}) == "bad_token");
}

TEST_CASE("a seeker's room is filled by quick match alone") {
  Table table({.kind = RoomKind::match});
  CHECK(table.ask(Role::spectator, Sit{{"", guest_token}}) == "room_full");
  CHECK(Table().ask(Role::spectator, Sit{{"", guest_token}, true}) == "room_full");
  CHECK(table.ask(Role::spectator, Sit{{"", guest_token}, true}) == "ok");
}

TEST_CASE("refusals come in their order and change nothing") {
  Table waiting;
  CHECK(waiting.ask(Role::spectator, Play{Move{0}, {.game = 9}}) == "not_a_player");
  CHECK(waiting.ask(Role::host, Play{Move{0}, {.game = 9}}) == "stale");
  CHECK(waiting.ask(Role::host, Play{Move{0}}) == "not_playing");
  CHECK(waiting.ask(Role::host, Play{NewGame{false}}) == "not_playing");

  auto table = Table::with_two_players();
  table.play({4});
  const Room before = table.room;
  CHECK(table.ask(Role::host, Play{Move{4}}) == "not_your_turn");
  CHECK(table.ask(Role::guest, Play{Move{4}}) == "cell_taken");
  CHECK(table.ask(Role::guest, Play{Claim{}}) == "cannot_claim");
  CHECK(table.room == before);
}

TEST_CASE("an old move to a cell that has come free again is stale") {
  auto table = Table::with_two_players();
  table.play({0, 1, 2, 4, 3, 5, 7, 6, 8, 0});
  CHECK(table.ask(Role::host, Play{Move{1}, {.game = 1, .ply = 1}}) == "stale");
  CHECK(table.ask(Role::host, Play{Move{1}, {.game = 1, .ply = 10}}) == "ok");
}

TEST_CASE("wins follow the player when marks swap") {
  auto table = Table::with_two_players({.variant = Variant::classic});
  table.play({0, 3, 1, 4, 2});
  CHECK(table.ask(Role::guest, Play{Resign{}}) == "not_playing");
  table.ask(Role::guest, Play{NewGame{}});
  CHECK(table.room.game_number == 1);
  table.ask(Role::host, Play{NewGame{}});
  CHECK(table.room.game_number == 2);
  CHECK(table.room.host_mark == Mark::o);
  table.play({0, 1, 2, 4, 3, 5, 7, 6, 8});
  CHECK(table.room.host.wins == 1);
  CHECK(table.room.guest->wins == 0);
  CHECK(table.room.draws == 1);
}

TEST_CASE("a new game agreed mid-game counts for nobody") {
  auto table = Table::with_two_players();
  table.play({0, 1});
  table.ask(Role::guest, Play{NewGame{}});
  table.ask(Role::host, Play{NewGame{}});
  CHECK(table.room.game.moves().empty());
  CHECK(table.room.host.wins + table.room.guest->wins + table.room.draws == 0);
  CHECK(!table.room.guest->wants_new_game);
}

TEST_CASE("a wish lasts until it is declined or lapses") {
  auto table = Table::with_two_players();
  table.ask(Role::guest, Play{NewGame{}});
  table.play({0});
  const auto version = table.room.version;
  table.ask(Role::guest, Play{NewGame{}});
  REQUIRE(table.room.guest->wants_new_game);
  CHECK(table.room.version == version);

  SECTION("declined") { table.ask(Role::host, Play{NewGame{false}}); }
  SECTION("its owner moves") { table.play({1}); }
  SECTION("its owner goes away") { table.disconnect(Seat::guest); }
  SECTION("the game ends") { table.ask(Role::host, Play{Resign{}}); }
  CHECK(!table.room.guest->wants_new_game);
  CHECK(table.room.version == version + 1);
}

TEST_CASE("a self room acts for the side to move and never swaps") {
  Table table({.kind = RoomKind::self, .host = {"Ada"}, .host_mark = Mark::o});
  table.play({0});
  table.ask(Role::both, Play{Resign{}});
  CHECK(table.room.game.outcome() == Outcome{Mark::x, Reason::resignation});
  table.ask(Role::both, Play{NewGame{}});
  CHECK(table.room.game_number == 2);
  CHECK(table.room.seated(table.room.seat_of(Mark::x)).name == "Ada");
}

TEST_CASE("first moves are untimed and later ones are charged and earn the increment") {
  auto table = Table::with_two_players({.time_control = TimeControl{10s, 2s}});
  for (const Cell first : CellSet{0, 1}) {
    table.wait(1h);
    CHECK(!table.room.clock->running);
    table.play({first});
  }
  CHECK(table.room.clock->banked == std::array<Millis, 2>{10s, 10s});
  table.wait(3s);
  CHECK(table.room.clock->left(Mark::x, table.now) == 7s);
  table.play({2});
  CHECK(table.room.clock->banked == std::array<Millis, 2>{9s, 10s});
  CHECK(table.room.clock->running == Mark::o);

  table.wait(4s);
  table.ask(Role::host, Play{Resign{}});
  CHECK(table.room.clock->left(Mark::o, table.now + 1h) == 6s);
}

TEST_CASE("quick match times every move of every game") {
  auto table = Table::with_two_players({.kind = RoomKind::match});
  table.wait(10s);
  table.play({4});
  CHECK(table.room.clock->banked == std::array<Millis, 2>{52s, 60s});
  table.ask(Role::host, Play{NewGame{}});
  table.ask(Role::guest, Play{NewGame{}});
  CHECK(table.room.clock->flag_falls_at() == table.now + 60s);
}

TEST_CASE("a move after the flag loses even if no timer has fired") {
  auto table = Table::with_two_players({.time_control = TimeControl{1s}});
  table.play({0, 3, 1, 4});
  table.now += 1s;
  CHECK(table.ask(Role::host, Play{Move{2}}) == "not_playing");
  table.wait();
  CHECK(table.room.game.outcome() == Outcome{Mark::o, Reason::timeout});
}

TEST_CASE("a win can be claimed only once the grace has run out") {
  auto table = Table::with_two_players();
  table.wait(5min);
  table.disconnect(Seat::guest);
  table.wait(60s - 1ms);
  CHECK(table.ask(Role::host, Play{Claim{}}) == "cannot_claim");
  table.wait(1h);
  CHECK(table.room.status() == Status::playing);
  CHECK(table.ask(Role::host, Play{Claim{}}) == "ok");
  CHECK(table.room.game.outcome() == Outcome{Mark::x, Reason::abandonment});
}

TEST_CASE("a host who is away gets a whole grace from the start of the game") {
  Table table;
  table.disconnect(Seat::host);
  table.wait(1h);
  table.ask(Role::spectator, Sit{{"", guest_token}});
  CHECK(table.room.grace_left(Seat::host, 60s, table.now) == 60s);
}
