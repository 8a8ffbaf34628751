#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "game/rules.hpp"

namespace ttt {

/// One game of any variant, as a small immutable value.
class Game {
 public:
  /// The most moves that a game can hold. Every variant ends its games by then.
  static constexpr std::size_t max_moves = Position::max_moves;

  Game() : Game(default_variant) {}
  explicit Game(Variant variant);

  /// The game after the side to move marks `cell`, which must be legal.
  [[nodiscard]] Game after(Cell cell) const;
  /// The game lost away from the board: by resignation, timeout or abandonment.
  [[nodiscard]] Game forfeited(Mark loser, Reason reason) const;

  [[nodiscard]] Variant variant() const { return variant_; }
  [[nodiscard]] const VariantFacts& facts() const { return rules_of(variant_); }
  [[nodiscard]] std::size_t cell_count() const { return facts().cell_count; }
  [[nodiscard]] const std::optional<Outcome>& outcome() const { return outcome_; }
  /// Every cell played, in order.
  [[nodiscard]] std::span<const Cell> moves() const { return position_.moves(); }
  /// The cells marked now, oldest first.
  [[nodiscard]] std::span<const Cell> queue() const { return position_.queue(); }
  /// The side whose move is next, were the game to go on.
  [[nodiscard]] Mark turn() const { return position_.turn(); }
  /// Empty once the game is over.
  [[nodiscard]] CellSet legal() const { return legal_; }
  [[nodiscard]] CellSet cells_of(Mark mark) const { return position_.cells_of(mark); }
  [[nodiscard]] std::optional<Mark> at(Cell cell) const {
    for (const Mark mark : both_marks) {
      if (cells_of(mark).contains(cell)) return mark;
    }
    return std::nullopt;
  }
  /// The cell that the last move cleared.
  [[nodiscard]] std::optional<Cell> vanished() const { return position_.vanished(); }
  /// The cell that the coming move is due to clear.
  [[nodiscard]] std::optional<Cell> next_to_vanish() const;
  /// The lines that won the game, in ascending order. In a variant with `boards`, they list boards.
  [[nodiscard]] std::vector<CellSet> winning_lines() const;
  /// The result of each small board, or nothing for one that is open. Empty in a variant that has one board.
  [[nodiscard]] std::vector<std::optional<BoardResult>> boards() const;
  /// The boards in which the opponent could answer the legal move `cell`, in a variant with `boards`.
  [[nodiscard]] CellSet sends_to(Cell cell) const;

  bool operator==(const Game&) const = default;

 private:
  Position position_;
  CellSet legal_;
  Variant variant_;
  std::optional<Outcome> outcome_;
};

}  // namespace ttt
