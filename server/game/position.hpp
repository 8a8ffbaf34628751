#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "game/board.hpp"

namespace ttt {

/// The marks on the board and the moves that put them there. It is what a variant's rules work on,
/// and knows no rules itself.
class Position {
 public:
  static constexpr std::size_t max_moves = 128;

  /// Every cell played, in order.
  [[nodiscard]] std::span<const Cell> moves() const { return {moves_.data(), move_count_}; }
  /// The cells marked now, oldest first.
  [[nodiscard]] std::span<const Cell> queue() const { return moves().subspan(vanished_count_); }
  [[nodiscard]] Mark turn() const { return move_count_ % 2 == 0 ? Mark::x : Mark::o; }
  [[nodiscard]] Mark last_mover() const { return other(turn()); }
  [[nodiscard]] CellSet cells_of(Mark mark) const { return marked_[index_of(mark)]; }
  /// Those of `cells` that have no mark.
  [[nodiscard]] CellSet free_among(CellSet cells) const { return cells.without(marked_[0]).without(marked_[1]); }
  /// The cell that the last move cleared.
  [[nodiscard]] std::optional<Cell> vanished() const { return vanished_; }

  /// Marks `cell` for the side to move, and passes the turn.
  void place(Cell cell) {
    marked_[index_of(turn())].add(cell);
    moves_[move_count_++] = cell;
    vanished_.reset();
  }

  void remove_oldest() {
    const Cell oldest = moves_[vanished_count_++];
    for (CellSet& cells : marked_) cells.remove(oldest);
    vanished_ = oldest;
  }

  bool operator==(const Position&) const = default;

 private:
  std::array<CellSet, 2> marked_{};
  std::array<Cell, max_moves> moves_{};
  std::uint8_t move_count_ = 0;
  std::uint8_t vanished_count_ = 0;
  std::optional<Cell> vanished_;
};

}  // namespace ttt
