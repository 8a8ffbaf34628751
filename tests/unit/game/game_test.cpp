#include "game/game.hpp"

#include <map>

#include "unit/catch.hpp"
#include "unit/game/games.hpp"

using namespace ttt;

namespace {

using Endings = std::map<std::pair<std::size_t, Reason>, int>;

Endings count_endings(Variant variant) {
  Endings endings;
  walk(Game(variant), [&](const Game& game) {
    if (game.outcome()) ++endings[{game.moves().size(), game.outcome()->reason}];
  });
  return endings;
}

Endings wins_before_any_vanish() {
  return {{{5, Reason::line}, 1'440},
          {{6, Reason::line}, 5'328},
          {{7, Reason::line}, 47'952},
          {{8, Reason::line}, 72'576},
          {{9, Reason::line}, 81'792}};
}

}  // namespace

TEST_CASE("every classic game ends as the table says") {
  Endings expected = wins_before_any_vanish();
  expected[{9, Reason::draw}] = 46'080;
  CHECK(count_endings(Variant::classic) == expected);
}

TEST_CASE("every recursive game ends as the table says and none is drawn") {
  Endings expected = wins_before_any_vanish();
  expected.insert({{{10, Reason::line}, 23'040},
                   {{11, Reason::line}, 13'824},
                   {{12, Reason::line}, 5'760},
                   {{13, Reason::line}, 2'304},
                   {{14, Reason::line}, 704},
                   {{15, Reason::line}, 192},
                   {{16, Reason::line}, 112},
                   {{26, Reason::repetition}, 144}});
  CHECK(count_endings(Variant::recursive) == expected);
}

TEST_CASE("a win on a full board removes nothing") {
  const auto game = play(Variant::recursive, {0, 1, 2, 3, 4, 6, 5, 7, 8});
  CHECK(picture(game) == "XOX OXX OOX");
  CHECK(game.outcome() == Outcome{Mark::x, Reason::line});
  CHECK(!game.vanished());
}

TEST_CASE("a full board with no line loses its oldest mark") {
  const auto before = play(Variant::recursive, {0, 1, 2, 4, 3, 5, 7, 6});
  CHECK(before.next_to_vanish() == 0);
  const auto game = before.after(8);
  CHECK(picture(game) == ".OX XOO OXX");
  CHECK(game.vanished() == 0);
  CHECK(game.next_to_vanish() == 1);
  CHECK(game.turn() == Mark::o);
  CHECK(game.legal() == CellSet{0});
}

TEST_CASE("a classic board never announces a vanish") {
  const auto game = play(Variant::classic, {0, 1, 2, 4, 3, 5, 7, 6});
  CHECK(!game.next_to_vanish());
  CHECK(game.after(8).outcome() == Outcome{std::nullopt, Reason::draw});
}

TEST_CASE("a repeated position goes to O after that move's vanish") {
  const auto game =
      play(Variant::recursive, {0, 1, 7, 4, 2, 6, 3, 5, 8, 0, 1, 7, 4, 2, 6, 3, 5, 8, 0, 1, 7, 4, 2, 6, 3, 5});
  CHECK(game.outcome() == Outcome{Mark::o, Reason::repetition});
  CHECK(picture(game) == "XOX XOO OX.");
  CHECK(game.vanished() == 8);
}

TEST_CASE("in every position the announced vanish is the one that happens") {
  int surprises = 0;
  walk(Game(Variant::recursive), [&](const Game& game) {
    for (const Cell cell : game.legal()) {
      const Game next = game.after(cell);
      const bool won = next.outcome() && next.outcome()->reason == Reason::line;
      if (next.vanished() != (won ? std::nullopt : game.next_to_vanish())) ++surprises;
    }
  });
  CHECK(surprises == 0);
}

TEST_CASE("a forfeit keeps the board and leaves no move") {
  const auto game = play(Variant::recursive, {0, 1, 2, 4, 3, 5, 7, 6, 8}).forfeited(Mark::o, Reason::resignation);
  CHECK(game.outcome() == Outcome{Mark::x, Reason::resignation});
  CHECK(game.vanished() == 0);
  CHECK(!game.next_to_vanish());
  CHECK(game.legal().empty());
}
