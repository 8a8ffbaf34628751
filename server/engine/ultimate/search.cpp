#include "engine/ultimate/search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "engine/ultimate/tree.hpp"

namespace ttt::ultimate {
namespace {

constexpr Strength medium{.budget = 20, .noise = 0.5F};
constexpr Strength hard{.budget = 1'000, .noise = 0.1F};
constexpr Strength expert{.budget = 640'000, .noise = 0.01F};
constexpr Strength analysis{.budget = 80'000, .noise = 0};
static_assert(Tree::bytes_for(expert.budget) <= std::size_t{64} * 1'024 * 1'024);

/// With so few cells left, an analysis has the budget to prove every move.
constexpr int cells_in_an_ending = 9;

int cells_left(const Bitboard& position) {
  int count = 0;
  for_each_in(position.open(), [&](std::size_t board) { count += std::popcount(position.free_in(board)); });
  return count;
}

bool is_set(const std::atomic<bool>* flag) { return flag != nullptr && flag->load(std::memory_order_relaxed); }

/// A proved win comes first and a proved loss last. Between them, a score that few playouts support is doubted.
std::pair<int, float> merit(const Node& move) {
  return {move.proof.value_or(Value{}).rank(), move.score() - 0.3F * move.doubt};
}

/// Only a proof gives the score of a certain win or loss.
int reported_score(const Node& move) {
  if (move.proof) return score_of(move.proof->result);
  return std::clamp(static_cast<int>(std::lround(move.score() * full_score)), 1, full_score - 1);
}

}  // namespace

Strength strength_of(Level level) { return level == Level::medium ? medium : level == Level::hard ? hard : expert; }

Choice search(const Game& game, Strength strength, std::uint32_t seed, const std::atomic<bool>* cancelled) {
  Tree tree(game, strength.budget, strength.noise, seed);
  while (tree.can_grow() && !tree.is_proved() && tree.moves().size() > 1 && !is_set(cancelled)) tree.grow();
  const Node& best = *std::ranges::max_element(tree.moves(), {}, merit);
  return {best.cell, best.score(), tree.playouts()};
}

std::vector<Option> scored_options(const Game& game, const std::atomic<bool>* cancelled) {
  if (game.outcome()) return {};
  Tree tree(game, analysis.budget, analysis.noise, 0);
  if (cells_left(Bitboard(game)) <= cells_in_an_ending) tree.aim_to_prove();
  // Every other playout goes to each move in turn, since a poor move needs a fair score too.
  for (std::size_t turn = 0; tree.can_grow() && !is_set(cancelled); ++turn) {
    tree.grow_through(turn % tree.moves().size());
    if (tree.can_grow() && !tree.is_proved()) tree.grow();
  }
  std::vector<Option> options;
  for (const Node& move : tree.moves()) options.push_back({move.cell, move.proof, reported_score(move)});
  return options;
}

}  // namespace ttt::ultimate
