#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "game/board.hpp"

/// The three by three grid, whose squares are numbered 0 to 8, row by row.
namespace ttt::grid {

inline constexpr std::size_t size = 9;

/// Some squares of one grid, a bit each.
using Squares = std::uint16_t;
inline constexpr Squares all_squares = (1U << size) - 1;

/// In ascending order, which is how outcomes list them.
inline constexpr std::array<CellSet, 8> lines{
    {{0, 1, 2}, {0, 3, 6}, {0, 4, 8}, {1, 4, 7}, {2, 4, 6}, {2, 5, 8}, {3, 4, 5}, {6, 7, 8}}};

[[nodiscard]] constexpr Squares only(std::size_t square) { return static_cast<Squares>(1U << square); }

/// The squares that `cells` has in one grid, where grid N holds the cells from 9 * N.
[[nodiscard]] constexpr Squares squares_of(CellSet cells, std::size_t board = 0) {
  return static_cast<Squares>(cells.bits(board * size, size));
}

/// The answer of `function` for every set of squares, so that it can be looked up.
template <class Function>
[[nodiscard]] constexpr auto tabulate(Function function) {
  std::array<decltype(function(Squares{})), all_squares + 1> table{};
  for (Squares squares = 0; squares <= all_squares; ++squares) table[squares] = function(squares);
  return table;
}

inline constexpr auto line_table = tabulate([](Squares squares) {
  bool found = false;
  for (const CellSet line : lines) found = found || (squares_of(line) & ~squares) == 0;
  return found;
});

[[nodiscard]] constexpr bool has_line(Squares squares) { return line_table[squares]; }
[[nodiscard]] constexpr bool has_line(CellSet cells) { return has_line(squares_of(cells)); }

[[nodiscard]] inline std::vector<CellSet> lines_in(Squares squares) {
  std::vector<CellSet> found;
  for (const CellSet line : lines) {
    if ((squares_of(line) & ~squares) == 0) found.push_back(line);
  }
  return found;
}

}  // namespace ttt::grid
