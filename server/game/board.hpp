#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>

#include "base/names.hpp"

namespace ttt {

/// 0 to 8, row by row.
using Cell = std::uint8_t;
inline constexpr Cell cell_count = 9;

enum class Mark : std::uint8_t { x, o };
template <>
inline constexpr auto names<Mark> = name_list("X", "O");
inline constexpr std::array both_marks{Mark::x, Mark::o};

[[nodiscard]] constexpr Mark other(Mark mark) { return mark == Mark::x ? Mark::o : Mark::x; }

/// A set of cells that iterates in ascending order.
class CellSet {
 public:
  struct Iterator {
    unsigned rest;

    constexpr Cell operator*() const { return static_cast<Cell>(std::countr_zero(rest)); }
    constexpr void operator++() { rest &= rest - 1; }
    bool operator==(const Iterator&) const = default;
  };

  constexpr CellSet() = default;
  constexpr CellSet(std::initializer_list<Cell> cells) {
    for (const Cell cell : cells) add(cell);
  }

  constexpr void add(Cell cell) { bits_ = static_cast<std::uint16_t>(bits_ | (1U << cell)); }
  constexpr void remove(Cell cell) { bits_ = static_cast<std::uint16_t>(bits_ & ~(1U << cell)); }

  [[nodiscard]] constexpr bool contains(Cell cell) const { return cell < cell_count && (bits_ & (1U << cell)) != 0; }
  [[nodiscard]] constexpr bool includes(CellSet cells) const { return (bits_ & cells.bits_) == cells.bits_; }
  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
  [[nodiscard]] constexpr unsigned size() const { return static_cast<unsigned>(std::popcount(bits_)); }
  [[nodiscard]] constexpr Iterator begin() const { return {bits_}; }
  [[nodiscard]] static constexpr Iterator end() { return {0}; }

  bool operator==(const CellSet&) const = default;

 private:
  std::uint16_t bits_ = 0;
};

inline constexpr CellSet all_cells{0, 1, 2, 3, 4, 5, 6, 7, 8};

/// In ascending order, which is how outcomes list them.
inline constexpr std::array<CellSet, 8> all_lines{
    {{0, 1, 2}, {0, 3, 6}, {0, 4, 8}, {1, 4, 7}, {2, 4, 6}, {2, 5, 8}, {3, 4, 5}, {6, 7, 8}}};

[[nodiscard]] constexpr bool has_line(CellSet cells) {
  return std::ranges::any_of(all_lines, [cells](CellSet line) { return cells.includes(line); });
}

}  // namespace ttt
