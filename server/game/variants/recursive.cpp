#include <algorithm>

#include "game/rules.hpp"
#include "game/variants/grid.hpp"

namespace ttt {
namespace {

/// A move that fills the board and makes no line clears the oldest mark, so there are no draws.
class Recursive final : public Rules {
 public:
  consteval Recursive()
      : Rules({.title = "Recursive",
               .summary = "Three in a row wins. When the board fills up, the oldest mark vanishes and play goes on.",
               .cell_count = grid::size,
               .longest_game = 26,
               .method = Method::solve_forwards}) {}

  std::optional<Outcome> finish_move(Position& position) const override {
    const Mark mover = position.last_mover();
    if (grid::has_line(position.cells_of(mover))) return Outcome{mover, Reason::line};
    if (position.queue().size() < grid::size) return std::nullopt;
    position.remove_oldest();
    // X moved first and had a forced win, so a deadlock goes to O.
    if (is_repeated(position)) return Outcome{Mark::o, Reason::repetition};
    return std::nullopt;
  }

  [[nodiscard]] std::vector<CellSet> winning_lines(const Position& position, Mark winner) const override {
    return grid::lines_in(grid::squares_of(position.cells_of(winner)));
  }

  /// The coming move fills the board, so it clears this cell unless it wins.
  [[nodiscard]] std::optional<Cell> next_to_vanish(const Position& position) const override {
    if (position.queue().size() + 1 < grid::size) return std::nullopt;
    return position.queue().front();
  }

 private:
  /// The queue is the last few moves, so every earlier queue is a run of as many earlier moves. Only
  /// one that is an even number of moves back had the same owners and the same side to move.
  static bool is_repeated(const Position& position) {
    const auto queue = position.queue();
    const std::size_t start = position.moves().size() - queue.size();
    for (std::size_t back = 2; back <= start; back += 2) {
      if (std::ranges::equal(queue, position.moves().subspan(start - back, queue.size()))) return true;
    }
    return false;
  }
};

}  // namespace

const Rules& recursive_rules() {
  static constexpr Recursive rules;
  return rules;
}

}  // namespace ttt
