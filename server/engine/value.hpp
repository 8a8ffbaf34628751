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
  [[nodiscard]] constexpr int rank() const {
    constexpr int beyond_any_game = Game::max_moves + 1;
    if (result == Result::draw) return 0;
    return result == Result::win ? beyond_any_game - plies : plies - beyond_any_game;
  }

  /// What the move before is worth, if this move is the best reply to it.
  [[nodiscard]] constexpr Value for_previous_move() const {
    if (result == Result::draw) return *this;
    return {result == Result::win ? Result::loss : Result::win, static_cast<std::uint8_t>(plies + 1)};
  }

  bool operator==(const Value&) const = default;
};

/// The value of the move that ended `game`.
[[nodiscard]] inline Value value_of_last_move(const Game& game) {
  const auto winner = game.outcome().value().winner;
  if (!winner) return {};
  return {winner == game.turn() ? Result::loss : Result::win, 1};
}

}  // namespace ttt
