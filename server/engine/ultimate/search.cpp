#include "engine/ultimate/search.hpp"

#include <algorithm>
#include <cmath>

#include "engine/ultimate/tree.hpp"

namespace ttt::ultimate {
namespace {

constexpr unsigned playouts_per_analysed_position = 8'000;

bool is_set(const std::atomic<bool>* flag) { return flag != nullptr && flag->load(std::memory_order_relaxed); }

/// A proved win comes first and a proved loss last. Between them, the search's favourite is the move it tried most.
std::pair<int, std::uint32_t> merit(const Node& move) { return {move.proof.value_or(Value{}).rank(), move.visits}; }

}  // namespace

unsigned budget_of(Level level) { return level == Level::medium ? 100 : level == Level::hard ? 3'000 : 100'000; }

Cell best_move(const Game& game, unsigned budget, std::uint32_t seed, const std::atomic<bool>* cancelled) {
  if (game.legal().size() == 1) return game.legal().nth(0);
  Tree tree(game, budget, seed);
  for (unsigned spent = 0; spent < budget && !tree.is_proved() && !is_set(cancelled); ++spent) tree.grow();
  return std::ranges::max_element(tree.moves(), {}, merit)->cell;
}

std::vector<Option> scored_options(const Game& game, const std::atomic<bool>* cancelled) {
  if (game.outcome()) return {};
  Tree tree(game, playouts_per_analysed_position, 0);
  // Half of the work is shared evenly, since a poor move needs a fair score too.
  for (unsigned spent = 0; spent < playouts_per_analysed_position && !is_set(cancelled); ++spent) {
    if (spent % 2 == 0 || tree.is_proved()) {
      tree.grow_through(spent / 2 % tree.moves().size());
    } else {
      tree.grow();
    }
  }
  std::vector<Option> options;
  for (const Node& move : tree.moves()) {
    options.push_back({move.cell, move.proof, static_cast<int>(std::lround(move.score() * full_score))});
  }
  std::ranges::sort(options, {}, &Option::cell);
  return options;
}

}  // namespace ttt::ultimate
