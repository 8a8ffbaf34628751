#pragma once

#include <optional>

#include "engine/value.hpp"

namespace ttt {

/// The value of the legal move `cell`, if it ends the game or lets the reply win. It needs nothing
/// but the rules, so it serves every variant.
[[nodiscard]] inline std::optional<Value> value_at_a_glance(const Game& game, Cell cell) {
  const Game next = game.after(cell);
  if (next.outcome()) return value_of_last_move(next);
  for (const Cell reply : next.legal()) {
    const auto outcome = next.after(reply).outcome();
    if (outcome && outcome->winner == next.turn()) return Value{Result::loss, 2};
  }
  return std::nullopt;
}

}  // namespace ttt
