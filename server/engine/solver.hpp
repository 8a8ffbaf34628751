#pragma once

#include <cstdint>

#include "game/game.hpp"

namespace ttt {

enum class Result : std::uint8_t { loss, draw, win };
template <>
inline constexpr auto names<Result> = name_list("loss", "draw", "win");

/// What a move is worth to its player under best play.
struct Value {
  Result result = Result::draw;
  /// Moves to the end, this one included; 0 for a draw.
  std::uint8_t plies = 0;

  /// Higher is better: the fastest win, else a draw, else the slowest loss.
  [[nodiscard]] constexpr int score() const {
    constexpr int beyond_any_game = Game::max_moves + 1;
    if (result == Result::draw) return 0;
    return result == Result::win ? beyond_any_game - plies : plies - beyond_any_game;
  }

  bool operator==(const Value&) const = default;
};

/// The exact value of the legal move `cell`.
[[nodiscard]] Value value_of(const Game& game, Cell cell);

/// Solves the openings now, so that the first call of `value_of` is as quick as the rest.
void warm_up_solver();

}  // namespace ttt
