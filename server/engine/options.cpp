#include "engine/options.hpp"

#include "engine/fast_random.hpp"
#include "engine/lookahead.hpp"
#include "engine/solver.hpp"
#include "engine/ultimate/search.hpp"

namespace ttt {
namespace {

/// They are shared among the position's moves.
constexpr int random_games_per_position = 1'024;

/// The mean score of the player whose move led to `start`.
int mean_score(const Game& start, int games, FastRandom& random) {
  int total = 0;
  for (int played = 0; played < games; ++played) {
    Game game = start;
    while (!game.outcome()) game = game.after(game.legal().nth(random.below(game.legal().size())));
    const auto winner = game.outcome()->winner;
    total += score_of(!winner ? Result::draw : winner == start.turn() ? Result::loss : Result::win);
  }
  return total / games;
}

}  // namespace

std::vector<Option> options_in(const Game& game, const std::atomic<bool>* cancelled) {
  if (game.variant() == Variant::ultimate) return ultimate::scored_options(game, cancelled);
  if (!is_solved(game.variant())) return options_by_random_games(game, cancelled);
  std::vector<Option> options;
  for (const Cell cell : game.legal()) options.push_back({cell, value_of(game, cell)});
  return options;
}

std::vector<Option> options_by_random_games(const Game& game, const std::atomic<bool>* cancelled) {
  FastRandom random(0);
  std::vector<Option> options;
  for (const Cell cell : game.legal()) {
    if (cancelled != nullptr && *cancelled) break;
    const int games = random_games_per_position / static_cast<int>(game.legal().size());
    const auto value = value_at_a_glance(game, cell);
    options.push_back({cell, value, value ? score_of(value->result) : mean_score(game.after(cell), games, random)});
  }
  return options;
}

}  // namespace ttt
