#include "game/game.hpp"

#include <algorithm>
#include <cassert>

namespace ttt {

Game Game::after(Cell cell) const {
  assert(legal().contains(cell) && ply_ < max_moves);
  const Mark mover = turn();
  Game next = *this;
  next.moves_[next.ply_++] = cell;
  next.marked_[index_of(mover)].add(cell);
  next.free_.remove(cell);

  if (has_line(next.cells_of(mover))) {
    next.outcome_ = Outcome{mover, Reason::line};
  } else if (next.free_.empty()) {
    switch (rules_of(variant_).on_full_board) {
      case FullBoard::draw: next.outcome_ = Outcome{std::nullopt, Reason::draw}; break;
      case FullBoard::oldest_vanishes:
        next.remove_oldest();
        // X moved first and had a forced win, so a deadlock goes to O.
        if (next.repeats_a_position()) next.outcome_ = Outcome{Mark::o, Reason::repetition};
        break;
    }
  }
  return next;
}

Game Game::forfeited(Mark loser, Reason reason) const {
  assert(!outcome_);
  Game next = *this;
  next.outcome_ = Outcome{other(loser), reason};
  return next;
}

std::optional<Mark> Game::at(Cell cell) const {
  if (free_.contains(cell)) return std::nullopt;
  return cells_of(Mark::x).contains(cell) ? Mark::x : Mark::o;
}

std::optional<Cell> Game::vanished() const {
  // Once marks start to vanish, every move clears one, except a win, which leaves the board full.
  if (vanished_count_ == 0 || free_.empty()) return std::nullopt;
  return moves_[vanished_count_ - 1U];
}

std::optional<Cell> Game::next_to_vanish() const {
  if (legal().size() != 1 || rules_of(variant_).on_full_board != FullBoard::oldest_vanishes) return std::nullopt;
  return queue().front();
}

void Game::remove_oldest() {
  const Cell oldest = moves_[vanished_count_++];
  for (CellSet& cells : marked_) cells.remove(oldest);
  free_.add(oldest);
}

bool Game::repeats_a_position() const {
  // An earlier queue is an earlier window on the moves. An even step back keeps owners and turn.
  for (std::size_t step = 2; step <= vanished_count_; step += 2) {
    if (std::ranges::equal(queue(), moves().subspan(vanished_count_ - step, queue().size()))) return true;
  }
  return false;
}

}  // namespace ttt
