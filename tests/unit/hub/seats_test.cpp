// Seats, tokens, absence, and the order of refusals, through the hub.
#include "simulation/world.hpp"
#include "unit/catch.hpp"

using namespace ttt;

TEST_CASE_METHOD(World, "a new room is recursive, untimed and waiting, with its host as X") {
  Json state = enter(R"({"type":"create","name":"Ada"})").state;
  state.erase("room");
  CHECK(state == Json::parse(R"({"type":"state","you":"X","version":1,"variant":"recursive","game":1,"status":"waiting",
    "board":[null,null,null,null,null,null,null,null,null],"moves":[],"queue":[],"turn":null,"legal":[],"vanished":null,
    "next_to_vanish":null,"outcome":null,"draws":0,"correspondence":false,"undos":0,"reaction":null,"clock":null,
    "tournament":null,"players":{"O":null,"X":{"name":"Ada","bot":null,"connected":true,"grace_ms":null,"wins":0,"wants_new_game":false,
                             "wants_undo":false}}})"));
}

TEST_CASE_METHOD(World, "a host who picks O leaves the first move to the guest") {
  const Visitor& host = enter(R"({"type":"create","mark":"O"})");
  CHECK_FIELDS(host.state, R"({"players":{"X":null}})");
  CHECK_FIELDS(connect().ask("join", host, {{"name", "Bo"}}),
               R"({"you":"X","turn":"X","legal":[0,1,2,3,4,5,6,7,8],"players":{"X":{"name":"Bo"}}})");
}

TEST_CASE_METHOD(World, "a player who drops or leaves keeps the seat, shows as away, and resumes it") {
  const Pair game = start_game();
  game.play({4, 0});
  SECTION("drops") { game.x.drop(); }
  SECTION("leaves") { CHECK(game.x.ask(R"({"type":"leave"})")["type"] == "left"); }
  CHECK_FIELDS(game.o.state, R"({"status":"playing","players":{"X":{"connected":false}}})");
  CHECK(connect().ask("join", game.x)["code"] == "room_full");

  Visitor& back = enter("resume", game.x);
  CHECK(back.token == game.x.token);
  CHECK_FIELDS(game.o.state, R"({"players":{"X":{"connected":true,"grace_ms":null}}})");
  CHECK_FIELDS(back.move(8), R"({"you":"X","moves":[4,0,8]})");
}

TEST_CASE_METHOD(World, "a move that was sent just before hanging up is played") {
  const Pair game = start_game();
  game.x.link.write(R"({"type":"move","cell":4})");
  loop.run_for(0ms);
  game.x.drop();
  CHECK_FIELDS(game.o.state, R"({"moves":[4],"players":{"X":{"connected":false}}})");
}

TEST_CASE_METHOD(World, "either of two tabs may move, and the player is connected until both are closed") {
  const Pair game = start_game();
  Visitor& tab = enter("resume", game.x);
  game.play({0, 1});
  CHECK_FIELDS(tab.move(2), R"({"moves":[0,1,2]})");
  game.x.drop();
  CHECK(game.o.state["players"]["X"]["connected"] == true);
  tab.drop();
  CHECK(game.o.state["players"]["X"]["connected"] == false);
}

TEST_CASE_METHOD(World, "spectators and second tabs disturb nobody and take no seat") {
  const Visitor& host = enter(R"({"type":"create"})");
  const Visitor& spectator = enter("watch", host);
  CHECK(spectator.heard[0]["token"].is_null());
  CHECK_FIELDS(spectator.state, R"({"you":"spectator","status":"waiting"})");
  CHECK_FIELDS(connect().ask("join", host, {{"token", host.token}}), R"({"you":"X","status":"waiting"})");
  loop.run_for(10min);
  CHECK(host.heard.size() == 2);
}

TEST_CASE_METHOD(World, "of many who want the last seat, one gets it and the others are told") {
  const std::string join = Json{{"type", "join"}, {"room", enter(R"({"type":"create"})").room}}.dump();
  for (int count = 0; count < 30; ++count) connect().link.write(join);
  loop.run_for(1s);
  const auto was_told = [](const Visitor& rival) { return rival.heard.at(0).value("code", "") == "room_full"; };
  CHECK(std::ranges::count_if(visitors, was_told) == 29);
  CHECK(visitors.front().state["status"] == "playing");
}

TEST_CASE_METHOD(World, "a join that brings its own token can be repeated, and the token opens only that seat") {
  const std::string own = "a-token_of_my-own-0123";
  const Visitor& host = enter(R"({"type":"create"})");
  for (const char* type : {"join", "join", "resume"}) CHECK(connect().ask(type, host, {{"token", own}})["you"] == "O");
  CHECK(connect().ask("join", host, {{"token", own + "4"}})["code"] == "room_full");
  for (const std::string& token : {enter(R"({"type":"create"})").token, std::string("A-TOKEN_OF_MY-OWN-0123"),
                                   own.substr(1), own + '\0', std::string()}) {
    CHECK(connect().ask("resume", host, {{"token", token}})["code"] == "bad_token");
  }
}

TEST_CASE_METHOD(World, "in a self room one token holds both seats") {
  Visitor& first = enter(R"({"type":"create","opponent":"self","name":"Ada"})");
  for (const int cell : {0, 4, 8}) first.move(cell);
  first.drop();
  Visitor& again = enter("resume", first);
  CHECK_FIELDS(again.state, R"({"you":"both","moves":[0,4,8],
    "players":{"X":{"name":"Ada","connected":true},"O":{"name":null,"connected":true}}})");
  CHECK(again.ask(R"({"type":"claim"})")["code"] == "cannot_claim");
  CHECK(connect().ask("join", first)["code"] == "room_full");
}

TEST_CASE_METHOD(World, "a guard that is out of date refuses any request, and changes nothing") {
  Visitor& both = enter(R"({"type":"create","opponent":"self"})");
  both.ask(R"({"type":"new_game","game":1})");
  const Json version = both.ask(R"({"type":"move","cell":4,"game":2,"ply":0})")["version"];
  for (const char* request : {R"({"type":"move","cell":4,"game":2,"ply":0})", R"({"type":"move","cell":0,"game":3})",
                              R"({"type":"resign","game":1})", R"({"type":"claim","game":1})",
                              R"({"type":"new_game","game":1})", R"({"type":"undo","undos":1})"}) {
    CHECK(both.ask(request)["code"] == "stale");
  }
  CHECK(both.ask(R"({"type":"sync"})")["version"] == version);
}

TEST_CASE_METHOD(World, "the version rises with every change, and with nothing else") {
  const Pair game = start_game();
  for (const char* change :
       {R"({"type":"move","cell":4})", R"({"type":"new_game"})", R"({"type":"new_game","accept":false})",
        R"({"type":"undo"})", R"({"type":"react","reaction":"oops"})", R"({"type":"resign"})",
        R"({"type":"new_game"})"}) {
    CAPTURE(change);
    const Json before = game.x.state["version"];
    const Json after = game.x.ask(change)["version"];
    CHECK(after > before);
    CHECK(game.x.move(4)["type"] == "error");
    CHECK(game.x.ask(R"({"type":"sync"})")["version"] == after);
  }
  // The last wish lapses.
  game.x.drop();
  CHECK(game.o.state["version"] > game.x.state["version"]);
}

TEST_CASE_METHOD(World, "names, wins and tokens follow the marks when they swap") {
  const Pair game = start_game(R"({"variant":"classic","name":"Ada"})");
  game.play({0, 3, 1, 4, 2});
  game.x.ask(R"({"type":"new_game"})");
  CHECK_FIELDS(game.o.state, R"({"game":1,"players":{"X":{"wants_new_game":true},"O":{"wants_new_game":false}}})");
  game.o.ask(R"({"type":"new_game"})");
  CHECK_FIELDS(enter("resume", game.x).state, R"({"game":2,"you":"O","variant":"classic","moves":[],"outcome":null,
    "players":{"X":{"wins":0},"O":{"name":"Ada","wins":1,"wants_new_game":false}}})");
}

TEST_CASE_METHOD(World, "no game starts on the offer of a player who has gone, except by correspondence") {
  const bool correspondence = GENERATE(false, true);
  const Pair game = start_game(Json{{"correspondence", correspondence}}.dump());
  game.x.ask(R"({"type":"new_game"})");
  SECTION("by leaving") { game.x.drop(); }
  SECTION("in a crash") { restart(); }
  CHECK(enter("resume", game.o).ask(R"({"type":"new_game"})")["game"] == (correspondence ? 2 : 1));
}

TEST_CASE_METHOD(World, "a request is refused for its form before its place") {
  Visitor& client = connect();
  CHECK(client.move(9)["code"] == "invalid_request");
  for (const char* request :
       {R"({"type":"move","cell":4})", R"({"type":"resign"})", R"({"type":"claim"})", R"({"type":"new_game"})",
        R"({"type":"undo"})", R"({"type":"react","reaction":"nice"})", R"({"type":"sync"})", R"({"type":"leave"})"}) {
    CHECK(client.ask(request)["code"] == "not_in_room");
  }
  client.ask(R"({"type":"create","variant":"ultimate","opponent":"self"})");
  CHECK(client.ask(R"({"type":"create","mark":"Z"})")["code"] == "invalid_request");
  for (const char* request :
       {R"({"type":"create"})", R"({"type":"match"})", R"({"type":"watch","room":"not a code"})",
        R"({"type":"join","room":"00000000"})", R"({"type":"resume","room":"00000000","token":"a"})"}) {
    CHECK(client.ask(request)["code"] == "already_in_room");
  }
  CHECK(client.move(80)["type"] == "state");
  client.ask(R"({"type":"leave"})");
  CHECK(client.move(80)["code"] == "invalid_request");
}

TEST_CASE_METHOD(World, "a missing room comes before a bad token, and a refused client is in no room") {
  const Pair game = start_game();
  Visitor& client = connect();
  CHECK(client.ask(R"({"type":"join","room":"00000000"})")["code"] == "room_not_found");
  CHECK(client.ask(R"({"type":"resume","room":"00000000","token":"a"})")["code"] == "room_not_found");
  CHECK(client.ask("resume", game.x, {{"token", "a"}})["code"] == "bad_token");
  CHECK(client.ask("join", game.x)["code"] == "room_full");
  CHECK(client.ask(R"({"type":"sync"})")["code"] == "not_in_room");
}

TEST_CASE_METHOD(World, "a crowded seat drops its quietest connection and not the opponent's") {
  const Pair game = start_game();
  for (int count = 0; count < Audience::max_connections_a_seat; ++count) {
    REQUIRE(!game.o.link.closed_for);
    CHECK(enter("resume", game.o).state["you"] == "O");
  }
  CHECK(game.o.link.closed_for == Disconnect::seat_crowded);
  CHECK(!game.x.link.closed_for);
}

TEST_CASE_METHOD(World, "guessing codes shuts an address out of everything but its own seats") {
  const Visitor& host = enter(R"({"type":"create"})");
  Visitor& guesser = connect();
  for (int guess = 0; guess < 101; ++guess) guesser.link.write(R"({"type":"watch","room":"no such room"})");
  loop.run_for(0ms);
  CHECK(guesser.heard.at(99)["code"] == "room_not_found");
  CHECK_FIELDS(guesser.heard.at(100), R"({"code":"rate_limited","retry_after_ms":500})");

  CHECK(guesser.ask("watch", host)["code"] == "rate_limited");
  CHECK(guesser.ask("resume", host, {{"token", "wrong"}})["code"] == "rate_limited");
  CHECK(guesser.ask("join", host, {{"token", dice.token()}})["code"] == "rate_limited");
  CHECK(past_games(host.room)["code"] == "rate_limited");
  CHECK(connect().ask("join", host, {{"token", host.token}})["you"] == "X");
  CHECK(connect(1).ask("watch", host)["you"] == "spectator");
  loop.run_for(500ms);
  CHECK(guesser.ask("watch", host)["you"] == "spectator");
}
