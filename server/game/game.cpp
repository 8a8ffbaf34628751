#include "game/game.hpp"

#include "base/ensure.hpp"
#include "game/variants/grid.hpp"

namespace ttt {

Game::Game(Variant variant) : legal_(rules_of(variant).legal(position_)), variant_(variant) {}

Game Game::after(Cell cell) const {
  const Rules& rules = rules_of(variant_);
  ensure(legal_.contains(cell), "only a legal cell is played");
  ensure(moves().size() < rules.longest_game, "a variant ends every game by its longest_game");
  Game next = *this;
  next.position_.place(cell);
  next.outcome_ = rules.finish_move(next.position_);
  next.legal_ = next.outcome_ ? CellSet{} : rules.legal(next.position_);
  return next;
}

Game Game::forfeited(Mark loser, Reason reason) const {
  ensure(!outcome_, "a game ends only once");
  Game next = *this;
  next.outcome_ = Outcome{other(loser), reason};
  next.legal_ = {};
  return next;
}

std::optional<Cell> Game::next_to_vanish() const {
  return outcome_ ? std::nullopt : rules_of(variant_).next_to_vanish(position_);
}

std::vector<CellSet> Game::winning_lines() const {
  if (!outcome_ || !outcome_->winner) return {};
  return rules_of(variant_).winning_lines(position_, *outcome_->winner);
}

std::vector<std::optional<BoardResult>> Game::boards() const { return rules_of(variant_).boards(position_); }

CellSet Game::sends_to(Cell cell) const {
  const CellSet replies = after(cell).legal();
  CellSet boards;
  for (const Cell board : CellSet::first(grid::size)) {
    if (grid::squares_of(replies, board) != 0) boards.add(board);
  }
  return boards;
}

}  // namespace ttt
