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
  CHECK(!table.room.guest->wants(Wish::new_game));
}

TEST_CASE("a wish lasts until it is declined or lapses") {
  auto table = Table::with_two_players();
  table.ask(Role::guest, Play{NewGame{}});
  table.play({0});
  const auto version = table.room.version;
  table.ask(Role::guest, Play{NewGame{}});
  REQUIRE(table.room.guest->wants(Wish::new_game));
  CHECK(table.room.version == version);

  SECTION("declined") { table.ask(Role::host, Play{NewGame{false}}); }
  SECTION("its owner moves") { table.play({1}); }
  SECTION("its owner goes away") { table.disconnect(Seat::guest); }
  SECTION("the game ends") { table.ask(Role::host, Play{Resign{}}); }
  CHECK(!table.room.guest->wants(Wish::new_game));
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

TEST_CASE("a clock is charged until the move arrives, and the next starts when it is played") {
  auto table = Table::with_two_players({.time_control = TimeControl{5s}});
  table.play({0, 1});
  table.now += 6s;
  table.waited = 2s;
  table.play({2});
  CHECK(table.room.clock->left(Mark::x, table.now) == 1s);
  CHECK(table.room.clock->left(Mark::o, table.now) == 5s);
}

TEST_CASE("a per-move clock gives every move the same time, the first included") {
  auto table = Table::with_two_players({.time_control = TimeControl{.initial = 200ms, .per_move = true}});
  for (const Cell cell : CellSet{0, 1, 2}) {
    CHECK(table.room.clock->flag_falls_at() == table.now + 200ms);
    table.wait(cell == 0 ? 1ms : 199ms);
    table.play({cell});
    CHECK(table.room.clock->banked == std::array<Millis, 2>{200ms, 200ms});
  }
  table.wait(200ms);
  CHECK(table.room.game.outcome() == Outcome{Mark::x, Reason::timeout});
}

TEST_CASE("quick match has a longer clock in ultimate") {
  CHECK(Table({.kind = RoomKind::match, .variant = Variant::ultimate}).room.clock->control == TimeControl{180s, 2s});
  CHECK(Table({.kind = RoomKind::match, .variant = Variant::three_marks}).room.clock->control == TimeControl{60s, 2s});
}

TEST_CASE("a taken cell comes before the wrong board") {
  auto table = Table::with_two_players({.variant = Variant::ultimate});
  table.play({2});
  CHECK(table.ask(Role::guest, Play{Move{2}}) == "cell_taken");
  CHECK(table.ask(Role::guest, Play{Move{3}}) == "wrong_board");
  CHECK(table.ask(Role::guest, Play{Move{18}}) == "ok");
}

TEST_CASE("in correspondence nobody wins by absence and wishes wait") {
  auto table = Table::with_two_players({.correspondence = true});
  table.play({0, 1});
  table.ask(Role::guest, Play{NewGame{}});
  table.ask(Role::guest, Play{Undo{}});
  table.disconnect(Seat::guest);
  table.restart_after(1h);
  table.wait(1h);
  CHECK(!table.room.grace_left(Seat::guest, 60s, table.now));
  CHECK(table.ask(Role::host, Play{Claim{}}) == "cannot_claim");
  CHECK(table.room.guest->wishes == std::array{true, true});
}

TEST_CASE("a reaction is counted and paced, and goes with its game") {
  CHECK(Table().ask(Role::host, Play{React{}}) == "not_playing");
  auto table = Table::with_two_players();
  const auto version = table.room.version;
  CHECK(table.ask(Role::guest, Play{React{Reaction::hello}}) == "ok");
  CHECK(table.room.version == version + 1);
  table.wait(2s - 1ms);
  CHECK(table.ask(Role::guest, Play{React{Reaction::nice}}) == "rate_limited");
  CHECK(table.ask(Role::host, Play{React{Reaction::oops}}) == "ok");
  CHECK(table.room.reaction == LatestReaction{Mark::x, Reaction::oops, 2});
  table.wait(1ms);
  table.ask(Role::host, Play{Resign{}});
  CHECK(table.ask(Role::guest, Play{React{Reaction::good_game}}) == "ok");
  CHECK(table.room.reaction == LatestReaction{Mark::o, Reaction::good_game, 3});
  for (const Role role : {Role::host, Role::guest}) table.ask(role, Play{NewGame{}});
  CHECK(!table.room.reaction);
}

TEST_CASE("at one screen a reaction is by the side to move") {
  Table table({.kind = RoomKind::self});
  table.play({0});
  table.ask(Role::both, Play{React{}});
  CHECK(table.room.reaction->by == Mark::o);
}

TEST_CASE("the change that ends a game carries it, with who had each mark") {
  auto table = Table::with_two_players({.host = {"Host"}, .host_mark = Mark::o});
  table.play({0});
  for (const Role role : {Role::host, Role::guest}) table.ask(role, Play{NewGame{}});
  CHECK(table.history.empty());
  table.play({0, 3, 1, 4, 2});
  CHECK(table.history == std::vector{PastGame{2, table.room.game, table.now, {{{"Host"}, {"Guest"}}}}});
}

TEST_CASE("with names turned off no new one is stored") {
  Table table({.host = {"From before"}});
  table.policy.names = false;
  table.ask(Role::spectator, Sit{{"Guest", guest_token}});
  CHECK(table.room.guest->name.empty());
  table.ask(Role::host, Play{Resign{}});
  CHECK(table.history.at(0).sides[0].name.empty());
}

TEST_CASE("an undo is asked for, and granted by the opponent") {
  auto table = Table::with_two_players();
  CHECK(table.ask(Role::host, Play{Undo{}}) == "cannot_undo");
  table.play({0});
  CHECK(table.ask(Role::guest, Play{Undo{}}) == "cannot_undo");
  CHECK(table.ask(Role::guest, Play{Undo{true}}) == "cannot_undo");
  table.play({1, 2});
  const Role asker = GENERATE(Role::host, Role::guest);
  CHECK(table.ask(asker, Play{Undo{}}) == "ok");
  CHECK(table.ask(asker, Play{Undo{true}}) == "cannot_undo");
  CHECK(table.room.game.moves().size() == 3);

  CHECK(table.ask(asker == Role::host ? Role::guest : Role::host, Play{Undo{true}}) == "ok");
  CHECK(table.to_move() == asker);
  CHECK(table.room.game.moves().size() == (asker == Role::host ? 2U : 1U));
  CHECK(table.room.undos == 1);
  CHECK(table.ask(asker, Play{Move{8}, {.undos = 0}}) == "stale");
  for (const Role role : {Role::host, Role::guest}) table.ask(role, Play{NewGame{}});
  CHECK(table.room.undos == 0);
}

TEST_CASE("a wish to undo lasts until it is declined or lapses") {
  auto table = Table::with_two_players();
  table.play({0, 1});
  table.ask(Role::guest, Play{Undo{}});
  const auto version = table.room.version;
  table.ask(Role::guest, Play{Undo{}});
  REQUIRE(table.room.guest->wants(Wish::undo));

  SECTION("declined") { table.ask(Role::host, Play{Undo{false}}); }
  SECTION("withdrawn") { table.ask(Role::guest, Play{Undo{false}}); }
  SECTION("the opponent moves") { table.play({2}); }
  SECTION("its owner goes away") { table.disconnect(Seat::guest); }
  SECTION("the game ends") { table.ask(Role::host, Play{Resign{}}); }
  CHECK(!table.room.guest->wants(Wish::undo));
  CHECK(table.room.version == version + 1);
}

TEST_CASE("there is no undo on a clock or after the end") {
  auto table = Table::with_two_players({.time_control = TimeControl{5s}});
  table.play({0});
  CHECK(table.ask(Role::host, Play{Undo{}}) == "cannot_undo");
  table.ask(Role::host, Play{Resign{}});
  CHECK(table.ask(Role::host, Play{Undo{}}) == "not_playing");
}

TEST_CASE("an undo gives exactly the game that was there before, in every variant") {
  int marks_restored = 0;
  int boards_reopened = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Variant variant = all_variants()[seed % all_variants().size()];
    const bool at_one_screen = random() % 2 == 0;
    auto table = at_one_screen ? Table({.kind = RoomKind::self, .variant = variant})
                               : Table::with_two_players({.variant = variant});
    std::vector<Game> positions{table.room.game};
    for (int step = 0; step < 150 && !table.room.game.outcome(); ++step) {
      if (positions.size() < 3 || random() % 5 > 0) {
        table.play({random_cell(table.room.game.legal(), random)});
        positions.push_back(table.room.game);
        continue;
      }
      const Game before = table.room.game;
      const Role asker = at_one_screen ? Role::both : random() % 2 == 0 ? Role::host : Role::guest;
      positions.resize(positions.size() - (!at_one_screen && asker == table.to_move() ? 2 : 1));
      table.ask(asker, Play{Undo{}});
      if (!at_one_screen) table.ask(asker == Role::host ? Role::guest : Role::host, Play{Undo{true}});
      REQUIRE(table.room.game == positions.back());
      marks_restored += before.vanished() ? 1 : 0;
      boards_reopened += before.boards() != table.room.game.boards() ? 1 : 0;
    }
  }
  CHECK(marks_restored > 10);
  CHECK(boards_reopened > 10);
}
