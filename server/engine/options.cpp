#include "engine/options.hpp"

#include "engine/lookahead.hpp"
#include "engine/solver.hpp"
#include "engine/ultimate/search.hpp"

namespace ttt {

std::vector<Option> options_in(const Game& game, const std::atomic<bool>* cancelled) {
  if (game.facts().method == Method::search_boards) return ultimate::scored_options(game, cancelled);
  std::vector<Option> options;
  for (const Cell cell : game.legal()) {
    options.push_back({cell, is_solved(game.variant()) ? value_of(game, cell) : value_at_a_glance(game, cell)});
  }
  return options;
}

}  // namespace ttt
