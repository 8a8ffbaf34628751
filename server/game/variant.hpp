#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <tuple>

#include "base/names.hpp"

namespace ttt {

/// To add a variant, append it here and give it a row below. Stored rooms hold its number.
enum class Variant : std::uint8_t { recursive, classic };

/// What happens when a move fills the board and makes no line.
enum class FullBoard : std::uint8_t { oldest_vanishes, draw };

struct Rules {
  std::string_view name;
  FullBoard on_full_board;
};

inline constexpr std::array variant_rules{
    Rules{"recursive", FullBoard::oldest_vanishes},
    Rules{"classic", FullBoard::draw},
};

inline constexpr Variant default_variant = Variant::recursive;

[[nodiscard]] constexpr const Rules& rules_of(Variant variant) { return variant_rules[index_of(variant)]; }

template <>
inline constexpr auto names<Variant> =
    std::apply([](auto... rules) { return name_list(rules.name...); }, variant_rules);

}  // namespace ttt
