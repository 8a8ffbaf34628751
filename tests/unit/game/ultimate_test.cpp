#include <algorithm>

#include "unit/catch.hpp"
#include "unit/game/games.hpp"

using namespace ttt;

namespace {

std::size_t count_games(const Game& game, std::size_t moves) {
  if (moves == 1) return game.legal().size();
  std::size_t count = 0;
  for (const Cell cell : game.legal()) count += count_games(game.after(cell), moves - 1);
  return count;
}

}  // namespace

TEST_CASE("ultimate has the known number of games of each length") {
  const Game start(Variant::ultimate);
  CHECK(count_games(start, 1) == 81);
  CHECK(count_games(start, 2) == 720);
  CHECK(count_games(start, 3) == 6'336);
  CHECK(count_games(start, 4) == 55'080);
  CHECK(count_games(start, 5) == 473'256);
}

TEST_CASE("a square of ultimate names the opponent's board") {
  CHECK(play(Variant::ultimate, {44}).legal() == CellSet{72, 73, 74, 75, 76, 77, 78, 79, 80});
  CHECK(play(Variant::ultimate, {40}).legal() == CellSet{36, 37, 38, 39, 41, 42, 43, 44});
}

TEST_CASE("whoever is sent to a closed board may play in any open one") {
  // O takes the middle row of board 0, and X then names that board again.
  const Game game = play(Variant::ultimate, {0, 3, 27, 4, 36, 5, 45});
  CHECK(game.boards()[0] == BoardResult::o);
  CHECK(std::ranges::count(game.boards(), std::optional<BoardResult>()) == 8);
  CHECK(game.legal() == CellSet::first(81).without(CellSet::first(9)).without({27, 36, 45}));
}
