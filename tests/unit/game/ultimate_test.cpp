#include <algorithm>
#include <set>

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

TEST_CASE("a move sends the opponent to its square's board, to every open one, or nowhere") {
  const Game game = play(Variant::ultimate, {0, 3, 27, 4, 36});
  CHECK(game.sends_to(5) == CellSet{5});
  CHECK(game.after(5).sends_to(45) == CellSet{1, 2, 3, 4, 5, 6, 7, 8});
  // This move wins the very board that it names.
  CHECK(play(Variant::ultimate, {1, 9, 2, 18}).sends_to(0) == CellSet{1, 2, 3, 4, 5, 6, 7, 8});
  const auto positions = random_game(Variant::ultimate, 1);
  CHECK(positions[positions.size() - 2].sends_to(positions.back().moves().back()).empty());
}

TEST_CASE("ultimate_majority differs only in giving a game with no line to the side with more boards") {
  std::set<std::optional<Mark>> tie_breaks;
  for (unsigned seed = 0; seed < 200; ++seed) {
    const Game plain = random_game(Variant::ultimate, seed).back();
    const Game game = random_game(Variant::ultimate_majority, seed).back();
    REQUIRE(std::ranges::equal(game.moves(), plain.moves()));
    CHECK(game.winning_lines() == plain.winning_lines());
    const auto boards = game.boards();
    const auto lead = std::ranges::count(boards, BoardResult::x) - std::ranges::count(boards, BoardResult::o);
    const bool has_line = plain.outcome()->reason == Reason::line;
    if (!has_line) tie_breaks.insert(game.outcome()->winner);
    const Outcome by_count{lead > 0 ? Mark::x : Mark::o, Reason::majority};
    CHECK(game.outcome() == (has_line || lead == 0 ? *plain.outcome() : by_count));
  }
  CHECK(tie_breaks.size() == 3);
}
