#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "game/board.hpp"
#include "game/variant.hpp"

namespace ttt {

enum class Reason : std::uint8_t { line, draw, repetition, resignation, timeout, abandonment };
template <>
inline constexpr auto names<Reason> = name_list("line", "draw", "repetition", "resignation", "timeout", "abandonment");

struct Outcome {
  std::optional<Mark> winner;
  Reason reason;

  bool operator==(const Outcome&) const = default;
};

/// One game, as a small immutable value.
class Game {
 public:
  /// The repetition rule ends every game by this move.
  static constexpr std::size_t max_moves = 26;

  explicit Game(Variant variant = default_variant) : variant_(variant) {}

  /// The game after the side to move marks `cell`, which must be legal.
  [[nodiscard]] Game after(Cell cell) const;
  /// The game lost away from the board: by resignation, timeout or abandonment.
  [[nodiscard]] Game forfeited(Mark loser, Reason reason) const;

  [[nodiscard]] Variant variant() const { return variant_; }
  [[nodiscard]] const std::optional<Outcome>& outcome() const { return outcome_; }
  /// Every cell played, in order.
  [[nodiscard]] std::span<const Cell> moves() const { return {moves_.data(), ply_}; }
  /// The cells marked now, oldest first.
  [[nodiscard]] std::span<const Cell> queue() const { return moves().subspan(vanished_count_); }
  /// The side whose move is next, were the game to go on.
  [[nodiscard]] Mark turn() const { return ply_ % 2 == 0 ? Mark::x : Mark::o; }
  [[nodiscard]] CellSet legal() const { return outcome_ ? CellSet{} : free_; }
  [[nodiscard]] CellSet cells_of(Mark mark) const { return marked_[index_of(mark)]; }
  [[nodiscard]] std::optional<Mark> at(Cell cell) const;
  /// The cell that the last move cleared.
  [[nodiscard]] std::optional<Cell> vanished() const;
  /// The cell that the coming move clears unless it wins.
  [[nodiscard]] std::optional<Cell> next_to_vanish() const;

  bool operator==(const Game&) const = default;

 private:
  void remove_oldest();
  [[nodiscard]] bool repeats_a_position() const;

  Variant variant_;
  std::uint8_t ply_ = 0;
  std::uint8_t vanished_count_ = 0;
  std::array<Cell, max_moves> moves_{};
  std::array<CellSet, 2> marked_{};
  CellSet free_ = all_cells;
  std::optional<Outcome> outcome_;
};

}  // namespace ttt
