#pragma once

#include <bit>

#include "game/rules.hpp"
#include "game/variants/grid.hpp"

namespace ttt {

/// The rules that the variants on nine boards share. The square just played names the board that the
/// opponent must play in, and three won boards in a line win.
class Ultimate final : public Rules {
 public:
  static constexpr VariantFacts plain{
      .title = "Ultimate",
      .summary =
          "Three in a row wins a small board, and three boards in a row win the game. The square you play sends your "
          "opponent to the matching board, or anywhere if that one is won or full.",
      .cell_count = grid::size * grid::size,
      .longest_game = grid::size * grid::size,
      .barred_part = "board",
      .method = Method::search_boards,
      .match_initial = std::chrono::seconds(180)};

  consteval explicit Ultimate(const VariantFacts& facts) : Rules(facts) {}

  std::optional<Outcome> finish_move(Position& position) const override {
    const Mark mover = position.last_mover();
    if (grid::has_line(boards_won(position, mover))) return Outcome{mover, Reason::line};
    if (legal(position).empty()) return outcome_with_no_line(position);
    return std::nullopt;
  }

  [[nodiscard]] std::vector<CellSet> winning_lines(const Position& position, Mark winner) const override {
    return grid::lines_in(boards_won(position, winner));
  }

  [[nodiscard]] CellSet legal(const Position& position) const override {
    CellSet cells;
    if (!position.moves().empty()) add_if_open(cells, position, position.moves().back() % grid::size);
    // The first move may be in any board, and so may that of a player who is sent to a closed one.
    if (cells.empty()) {
      for (std::size_t board = 0; board < grid::size; ++board) add_if_open(cells, position, board);
    }
    return position.free_among(cells);
  }

  [[nodiscard]] std::vector<std::optional<BoardResult>> boards(const Position& position) const override {
    std::vector<std::optional<BoardResult>> results(grid::size);
    for (std::size_t board = 0; board < grid::size; ++board) results[board] = result_of(position, board);
    return results;
  }

 private:
  [[nodiscard]] Outcome outcome_with_no_line(const Position& position) const {
    const int lead = std::popcount(boards_won(position, Mark::x)) - std::popcount(boards_won(position, Mark::o));
    if (!counts_boards || lead == 0) return {std::nullopt, Reason::draw};
    return {lead > 0 ? Mark::x : Mark::o, Reason::majority};
  }

  static std::optional<BoardResult> result_of(const Position& position, std::size_t board) {
    const grid::Squares crosses = grid::squares_of(position.cells_of(Mark::x), board);
    const grid::Squares noughts = grid::squares_of(position.cells_of(Mark::o), board);
    if (grid::has_line(crosses)) return BoardResult::x;
    if (grid::has_line(noughts)) return BoardResult::o;
    if ((crosses | noughts) == grid::all_squares) return BoardResult::draw;
    return std::nullopt;
  }

  static grid::Squares boards_won(const Position& position, Mark mark) {
    grid::Squares won = 0;
    for (std::size_t board = 0; board < grid::size; ++board) {
      if (grid::has_line(grid::squares_of(position.cells_of(mark), board))) won |= grid::only(board);
    }
    return won;
  }

  static void add_if_open(CellSet& cells, const Position& position, std::size_t board) {
    if (result_of(position, board)) return;
    cells.add(CellSet::first((board + 1) * grid::size).without(CellSet::first(board * grid::size)));
  }
};

}  // namespace ttt
