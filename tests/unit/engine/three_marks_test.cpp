#include <algorithm>
#include <array>
#include <vector>

#include "engine/bot.hpp"
#include "engine/queue_index.hpp"
#include "unit/catch.hpp"
#include "unit/game/games.hpp"

using namespace ttt;

namespace {

/// Every position in which the game goes on, each by its shortest game.
std::vector<Game> three_marks_positions() {
  std::vector games{Game(Variant::three_marks)};
  std::vector<bool> seen(queue_count(6));
  for (std::size_t index = 0; index < games.size(); ++index) {
    for (const Cell cell : games[index].legal()) {
      const Game next = games[index].after(cell);
      if (next.outcome() || seen[queue_index(next.queue())]) continue;
      seen[queue_index(next.queue())] = true;
      games.push_back(next);
    }
  }
  return games;
}

/// The best of `value(cell)` over the legal cells.
template <class Valuer>
Value best_value(const Game& game, Valuer value) {
  Value best{Result::loss, 0};
  for (const Cell cell : game.legal()) best = std::ranges::max(best, value(cell), {}, &Value::rank);
  return best;
}

/// The value of the move that led to `game`, by playing out every way to go on.
Value value_by_playing_out(const Game& game) {
  if (game.outcome()) return value_of_last_move(game);
  return best_value(game, [&](Cell cell) { return value_by_playing_out(game.after(cell)); }).for_previous_move();
}

/// The last move of the longest game in which X makes any perfect move and O any move. X must win them all.
std::size_t longest_win_of_perfect_x(const Game& game) {
  if (game.outcome()) {
    REQUIRE(game.outcome()->winner == Mark::x);
    return game.moves().size();
  }
  std::size_t longest = 0;
  for (const Cell cell : game.turn() == Mark::x ? candidate_moves(game, Level::perfect) : game.legal()) {
    longest = std::max(longest, longest_win_of_perfect_x(game.after(cell)));
  }
  return longest;
}

/// A game of `length` moves that goes round the same nine cells and never makes a line.
Game circling_game(std::size_t length) {
  constexpr std::array<Cell, 9> circle{0, 1, 7, 4, 2, 6, 3, 5, 8};
  Game game(Variant::three_marks);
  while (game.moves().size() < length) game = game.after(circle[game.moves().size() % circle.size()]);
  return game;
}

}  // namespace

TEST_CASE("three marks is won from an edge on move 13 and drawn from elsewhere") {
  const Game start(Variant::three_marks);
  for (const Cell edge : CellSet{1, 3, 5, 7}) CHECK(value_of(start, edge) == Value{Result::win, 13});
  for (const Cell cell : CellSet{0, 2, 4, 6, 8}) CHECK(value_of(start, cell) == Value{Result::draw, 0});
}

TEST_CASE("a perfect bot always wins three marks as X") {
  CHECK(longest_win_of_perfect_x(Game(Variant::three_marks)) == 13);
}

// Values that agree with the best reply everywhere are exact, since a win counts down to a real line.
TEST_CASE("a perfect bot never throws away a result in three marks") {
  int wrong_values = 0;
  int wasteful_moves = 0;
  int longest_win = 0;
  for (const Game& game : three_marks_positions()) {
    const Value best = best_value(game, [&](Cell cell) { return value_of(game, cell); });
    if (best.result == Result::win) longest_win = std::max<int>(longest_win, best.plies);
    const CellSet perfect_moves = candidate_moves(game, Level::perfect);
    for (const Cell cell : game.legal()) {
      const Game next = game.after(cell);
      const Value expected =
          next.outcome() ? value_of_last_move(next)
                         : best_value(next, [&](Cell reply) { return value_of(next, reply); }).for_previous_move();
      if (value_of(game, cell) != expected) ++wrong_values;
      if (perfect_moves.contains(cell) && expected != best) ++wasteful_moves;
    }
  }
  CHECK(wrong_values == 0);
  CHECK(wasteful_moves == 0);
  CHECK(longest_win == 17);
}

TEST_CASE("move 100 of three marks is a draw unless it makes a line") {
  CHECK(!circling_game(99).outcome());
  CHECK(circling_game(100).outcome() == Outcome{std::nullopt, Reason::move_limit});
}

TEST_CASE("a win that would need a move past the 100th is a draw") {
  int saved_by_the_limit = 0;
  for (std::size_t length = 91; length < 100; ++length) {
    const Game late = circling_game(length);
    // The circle comes back to the same marks every 18 moves.
    const Game early = circling_game(length - 72);
    for (const Cell cell : late.legal()) {
      CHECK(value_of(late, cell) == value_by_playing_out(late.after(cell)));
      if (value_of(late, cell) != value_of(early, cell)) ++saved_by_the_limit;
    }
  }
  CHECK(saved_by_the_limit > 0);
}

TEST_CASE("a hard bot plays as medium one time in five and otherwise as perfect") {
  const Game start(Variant::three_marks);
  int off_the_edge = 0;
  for (std::uint32_t seed = 0; seed < 1'800; ++seed) off_the_edge += choose_move(start, Level::hard, seed) % 2 == 0;
  // Perfect opens on an edge, and medium anywhere, so 1,800 * 1/5 * 5/9 = 200 are expected.
  CHECK(off_the_edge > 160);
  CHECK(off_the_edge < 240);
}
