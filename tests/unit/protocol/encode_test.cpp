#include "protocol/encode.hpp"

#include <fstream>

#include <nlohmann/json.hpp>

#include "protocol/state.hpp"
#include "unit/catch.hpp"
#include "unit/room/table.hpp"

using namespace ttt;
using Json = nlohmann::json;

namespace {

Json encoded_state(const Table& table, Role role, const RequestId& id = {}) {
  return Json::parse(StateMessage("7KQ2M9XD", table.room, table.context()).for_reader(role, id));
}

template <class Value>
Json or_null(const std::optional<Value>& value) {
  if (!value) return nullptr;
  if constexpr (std::is_enum_v<Value>) {
    return name_of(*value);
  } else {
    return *value;
  }
}

Json list_of(CellSet cells) {
  Json list = Json::array();
  for (const Cell cell : cells) list.push_back(cell);
  return list;
}

Json reference_player(const Table& table, Mark mark) {
  const Seat seat = table.room.seat_of(mark);
  const Player* player = table.room.player(seat);
  if (player == nullptr) return nullptr;
  const auto grace = table.room.grace_left(seat, table.policy.grace, table.now);
  return {{"name", player->name.empty() ? Json() : Json(player->name)},
          {"bot", player->bot ? Json(name_of(player->bot->level)) : Json()},
          {"connected", player->connected()},
          {"grace_ms", grace ? Json(grace->count()) : Json()},
          {"wins", player->wins},
          {"wants_new_game", player->wants(Wish::new_game)},
          {"wants_undo", player->wants(Wish::undo)}};
}

/// The same message, built the slow and obvious way.
Json reference_state(const Table& table) {
  const Room& room = table.room;
  const Game& game = room.game;
  const bool playing = room.status() == Status::playing;
  Json state{{"type", "state"},
             {"room", "7KQ2M9XD"},
             {"version", room.version},
             {"you", name_of(room.host_mark)},
             {"variant", name_of(game.variant())},
             {"game", room.game_number},
             {"status", name_of(room.status())},
             {"moves", std::vector(game.moves().begin(), game.moves().end())},
             {"queue", std::vector(game.queue().begin(), game.queue().end())},
             {"turn", playing ? Json(name_of(game.turn())) : Json()},
             {"legal", list_of(playing ? game.legal() : CellSet{})},
             {"vanished", or_null(game.vanished())},
             {"next_to_vanish", or_null(game.next_to_vanish())},
             {"outcome", nullptr},
             {"draws", room.draws},
             {"correspondence", room.correspondence},
             {"undos", room.undos},
             {"tournament", nullptr},
             {"reaction", nullptr},
             {"clock", nullptr},
             {"players", {{"X", reference_player(table, Mark::x)}, {"O", reference_player(table, Mark::o)}}}};
  for (const Cell cell : CellSet::first(game.cell_count())) state["board"].push_back(or_null(game.at(cell)));
  for (const auto board : game.boards()) state["boards"].push_back(or_null(board));
  if (state.contains("boards")) {
    state["sends_to"] = Json::array();
    for (const Cell cell : state["legal"]) state["sends_to"].push_back(list_of(game.sends_to(cell)));
  }
  if (const auto& latest = room.reaction) {
    state["reaction"] = {
        {"by", name_of(latest->by)}, {"reaction", name_of(latest->reaction)}, {"count", latest->count}};
  }
  if (const auto& outcome = game.outcome()) {
    Json lines = Json::array();
    for (const CellSet line : game.winning_lines()) lines.push_back(list_of(line));
    state["outcome"] = {{"winner", or_null(outcome->winner)}, {"reason", name_of(outcome->reason)}, {"lines", lines}};
  }
  if (const auto& clock = room.clock) {
    state["clock"] = {
        {"initial_ms", clock->control.initial.count()}, {"increment_ms", clock->control.increment.count()},
        {"per_move", clock->control.per_move},          {"X", clock->left(Mark::x, table.now).count()},
        {"O", clock->left(Mark::o, table.now).count()}, {"running", or_null(clock->running)}};
  }
  return state;
}

}  // namespace

TEST_CASE("the state encoder agrees with nlohmann json on random rooms") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    play_at_random(seed,
                   [](const Table& table) { REQUIRE(encoded_state(table, Role::host) == reference_state(table)); });
  }
}

TEST_CASE("the worked games end in their recorded states") {
  std::ifstream games(TEST_DATA "/games.jsonl");
  int count = 0;
  for (std::string line; std::getline(games, line); ++count) {
    Json expected = Json::parse(line);
    CAPTURE(line);
    auto table = Table::with_two_players({.variant = named<Variant>(expected["variant"].get<std::string>()).value()});
    table.play(expected["moves"].get<std::vector<Cell>>());
    const Json state = encoded_state(table, Role::host);
    expected.erase("about");
    for (const auto& field : expected.items()) CHECK(state.at(field.key()) == field.value());
  }
  CHECK(count == 12);
}

TEST_CASE("only you and id differ between readers") {
  const auto table = Table::with_two_players({.host_mark = Mark::o});
  CHECK(encoded_state(table, Role::guest)["you"] == "X");
  CHECK(encoded_state(table, Role::both)["you"] == "both");
  Json expected = encoded_state(table, Role::host);
  expected.update({{"you", "spectator"}, {"id", 7}});
  CHECK(encoded_state(table, Role::spectator, "7") == expected);
}

TEST_CASE("any text survives being encoded") {
  std::mt19937 random(1);
  const std::vector<std::string> pieces{"a",    "\"", "\\",     "/",         "\n", std::string(1, '\0'),
                                        "\x7F", "é",  "\u2028", "\U0001F600"};
  for (int round = 0; round < 500; ++round) {
    std::string text;
    for (auto length = random() % 6; length > 0; --length) text += pieces[random() % pieces.size()];
    const Json expected{
        {"type", "error"}, {"code", "stale"}, {"field", text}, {"message", text}, {"retry_after_ms", 5}};
    REQUIRE(Json::parse(encode_error({}, {ErrorCode::stale, text, text, Millis(5)})) == expected);
  }
  CHECK(Json::parse(encode_error({}, {ErrorCode::stale, "cut \xF0\x9F"}))["message"] == "cut \uFFFD");
}

TEST_CASE("the small replies have their fields") {
  CHECK(encode_joined("1", "7KQ2M9XD", "") == R"({"type":"joined","id":1,"room":"7KQ2M9XD","token":null})");
  CHECK(encode_left({}) == R"({"type":"left"})");
  CHECK(encode_pong(R"("a")") == R"({"type":"pong","id":"a","protocol":1})");
}

TEST_CASE("a name is not shown if names are off") {
  auto table = Table::with_two_players({.host = {"Ada"}});
  CHECK(encoded_state(table, Role::host)["players"]["X"]["name"] == "Ada");
  table.policy.names = false;
  CHECK(encoded_state(table, Role::host)["players"]["X"]["name"].is_null());
}

TEST_CASE("past games have their result, time and players, with clean names") {
  const PastGame past{1,
                      play(Variant::classic, {0, 3, 1, 4, 2}),
                      Instant(1'799'172'251'050ms),
                      {{{Json::parse(R"("\u2069\u202EAda")")}, {"", Level::easy}}}};
  CHECK(Json::parse(encode_past_games("7KQ2M9XD", std::array{past}, {})) == Json::parse(R"(
    {"room":"7KQ2M9XD","games":[{"game":1,"variant":"classic","moves":[0,3,1,4,2],
     "outcome":{"winner":"X","reason":"line","lines":[[0,1,2]]},"ended_at":"2027-01-05T18:04:11.050Z",
     "players":{"X":{"name":"Ada","bot":null},"O":{"name":null,"bot":"easy"}}}]})"));
  CHECK(encode_past_games("7KQ2M9XD", std::array{past}, {.names = false}).find("Ada") == std::string::npos);
}
