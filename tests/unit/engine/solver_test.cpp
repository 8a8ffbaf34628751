#include "engine/solver.hpp"

#include <set>

#include "engine/bot.hpp"
#include "unit/catch.hpp"
#include "unit/game/games.hpp"

using namespace ttt;

namespace {

/// Plain minimax, from X's side: 100 less the last move's number for a win, and its negative for a
/// loss. On the way it counts the moves that the solver values differently.
int minimax(const Game& game, int& disagreements) {
  const int ply = static_cast<int>(game.moves().size());
  if (const auto& outcome = game.outcome()) {
    if (!outcome->winner) return 0;
    return outcome->winner == Mark::x ? 100 - ply : ply - 100;
  }
  const int sign = game.turn() == Mark::x ? 1 : -1;
  int best = -100;
  for (const Cell cell : game.legal()) {
    const int score = sign * minimax(game.after(cell), disagreements);
    const Value expected = score == 0 ? Value{}
                                      : Value{score > 0 ? Result::win : Result::loss,
                                              static_cast<std::uint8_t>(100 - std::abs(score) - ply)};
    if (value_of(game, cell) != expected) ++disagreements;
    best = std::max(best, score);
  }
  return sign * best;
}

/// The winners of every game in which `bot` may make any perfect move, and its opponent any move.
void collect_winners(const Game& game, Mark bot, std::set<std::optional<Mark>>& winners) {
  if (game.outcome()) {
    winners.insert(game.outcome()->winner);
    return;
  }
  for (const Cell cell : game.turn() == bot ? candidate_moves(game, Level::perfect) : game.legal()) {
    collect_winners(game.after(cell), bot, winners);
  }
}

std::set<std::optional<Mark>> winners_against_perfect(Variant variant, Mark bot) {
  std::set<std::optional<Mark>> winners;
  collect_winners(Game(variant), bot, winners);
  return winners;
}

}  // namespace

TEST_CASE("the solver agrees with plain minimax on every move of every position") {
  int disagreements = 0;
  CHECK(minimax(Game(Variant::classic), disagreements) == 0);
  CHECK(minimax(Game(Variant::recursive), disagreements) == 100 - 11);
  CHECK(disagreements == 0);
}

TEST_CASE("the openings have their known values") {
  const Game recursive(Variant::recursive);
  CHECK(value_of(recursive, 4) == Value{Result::win, 11});
  for (const Cell corner : CellSet{0, 2, 6, 8}) CHECK(value_of(recursive, corner) == Value{Result::win, 13});
  for (const Cell edge : CellSet{1, 3, 5, 7}) CHECK(value_of(recursive, edge) == Value{Result::loss, 10});
  for (const Cell cell : CellSet::first(9)) CHECK(value_of(Game(Variant::classic), cell) == Value{Result::draw, 0});
}

TEST_CASE("a perfect bot never loses classic") {
  const Mark bot = GENERATE(Mark::x, Mark::o);
  CHECK(winners_against_perfect(Variant::classic, bot) == std::set<std::optional<Mark>>{std::nullopt, bot});
}

TEST_CASE("a perfect bot always wins recursive as X") {
  CHECK(winners_against_perfect(Variant::recursive, Mark::x) == std::set<std::optional<Mark>>{Mark::x});
}

TEST_CASE("a medium bot wins in one or else blocks and sees no further") {
  CHECK(candidate_moves(play(Variant::classic, {0, 3, 1, 4}), Level::medium) == CellSet{2});
  CHECK(candidate_moves(play(Variant::classic, {0, 4, 1}), Level::medium) == CellSet{2});
  const auto only_the_centre_holds = play(Variant::classic, {0});
  CHECK(candidate_moves(only_the_centre_holds, Level::medium) == only_the_centre_holds.legal());
  CHECK(candidate_moves(only_the_centre_holds, Level::perfect) == CellSet{4});
}

TEST_CASE("an easy bot may play any legal cell and its seed decides which") {
  const auto game = play(Variant::classic, {0, 3, 1, 4});
  CellSet chosen;
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    const Cell cell = choose_move(game, Level::easy, seed);
    chosen.add(cell);
    CHECK(choose_move(play(Variant::classic, {0, 3, 1, 4}), Level::easy, seed) == cell);
  }
  CHECK(chosen == game.legal());
}
