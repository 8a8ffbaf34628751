#include "engine/forward_solver.hpp"

#include "engine/queue_index.hpp"

namespace ttt {
namespace {

/// No game is over, and no mark has vanished, after this many moves.
constexpr std::size_t opening_moves = 4;

}  // namespace

ForwardSolver::ForwardSolver(Variant variant) : openings_(queue_count(opening_moves)) { remember(Game(variant)); }

Value ForwardSolver::value_of(const Game& game, Cell cell) const {
  const Game next = game.after(cell);
  if (next.outcome()) return value_of_last_move(next);
  const bool is_opening = next.moves().size() <= opening_moves;
  return (is_opening ? openings_[queue_index(next.queue())] : best_in(next)).for_previous_move();
}

Value ForwardSolver::best_in(const Game& game) const {
  constexpr Value unbeatable{Result::win, 1};
  Value best{Result::loss, 1};
  for (const Cell cell : game.legal()) {
    const Value value = value_of(game, cell);
    if (value == unbeatable) return value;
    if (value.rank() > best.rank()) best = value;
  }
  return best;
}

/// The longest openings come first, since each value is worked out from those that follow it.
void ForwardSolver::remember(const Game& game) {
  if (game.moves().size() < opening_moves) {
    for (const Cell cell : game.legal()) remember(game.after(cell));
  }
  openings_[queue_index(game.queue())] = best_in(game);
}

}  // namespace ttt
