#pragma once

#include <cstdint>

#include "base/names.hpp"

namespace ttt {

/// How well a built-in bot plays. Stored rooms hold these numbers, so a new level goes at the end,
/// whatever its strength. `levels_of` gives those that a variant offers, in order of strength.
enum class Level : std::uint8_t { easy, medium, perfect, hard, expert };
template <>
inline constexpr auto names<Level> = name_list("easy", "medium", "perfect", "hard", "expert");

}  // namespace ttt
