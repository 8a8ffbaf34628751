#pragma once

#include <cstdint>

#include "base/names.hpp"

namespace ttt {

/// How well a built-in bot plays. Stored rooms hold these numbers, so a new level goes at the end.
enum class Level : std::uint8_t { easy, medium, perfect };
template <>
inline constexpr auto names<Level> = name_list("easy", "medium", "perfect");

}  // namespace ttt
