#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace ttt {

/// Specialised beside an enum whose values run from 0, as the array of their names.
template <class Enum>
inline constexpr auto names = nullptr;

template <class... Texts>
constexpr auto name_list(Texts... texts) {
  return std::array<std::string_view, sizeof...(Texts)>{texts...};
}

template <class Enum>
[[nodiscard]] constexpr std::size_t index_of(Enum value) {
  return static_cast<std::size_t>(value);
}

template <class Enum>
[[nodiscard]] constexpr std::string_view name_of(Enum value) {
  return names<Enum>[index_of(value)];
}

[[nodiscard]] constexpr bool equal_ignoring_case(std::string_view left, std::string_view right) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(left, right, {}, lower, lower);
}

/// The value with this name, in any letter case.
template <class Enum>
[[nodiscard]] constexpr std::optional<Enum> named(std::string_view name) {
  for (std::size_t index = 0; index < names<Enum>.size(); ++index) {
    if (equal_ignoring_case(names<Enum>[index], name)) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

}  // namespace ttt
