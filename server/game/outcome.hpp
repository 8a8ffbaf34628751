#pragma once

#include <cstdint>
#include <optional>

#include "game/board.hpp"

namespace ttt {

/// Why a game ended. Stored rooms hold these numbers, so a new reason goes at the end.
enum class Reason : std::uint8_t { line, draw, repetition, resignation, timeout, abandonment, move_limit, majority };
template <>
inline constexpr auto names<Reason> =
    name_list("line", "draw", "repetition", "resignation", "timeout", "abandonment", "move_limit", "majority");

struct Outcome {
  std::optional<Mark> winner;
  Reason reason;

  bool operator==(const Outcome&) const = default;
};

}  // namespace ttt
