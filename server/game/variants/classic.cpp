#include "game/rules.hpp"
#include "game/variants/grid.hpp"

namespace ttt {
namespace {

class Classic final : public Rules {
 public:
  consteval Classic()
      : Rules({.title = "Classic",
               .summary = "Three in a row wins. A full board with no line is a draw.",
               .cell_count = grid::size,
               .longest_game = grid::size,
               .method = Method::solve_forwards}) {}

  std::optional<Outcome> finish_move(Position& position) const override {
    const Mark mover = position.last_mover();
    if (grid::has_line(position.cells_of(mover))) return Outcome{mover, Reason::line};
    if (position.queue().size() == grid::size) return Outcome{std::nullopt, Reason::draw};
    return std::nullopt;
  }

  [[nodiscard]] std::vector<CellSet> winning_lines(const Position& position, Mark winner) const override {
    return grid::lines_in(grid::squares_of(position.cells_of(winner)));
  }
};

}  // namespace

const Rules& classic_rules() {
  static constexpr Classic rules;
  return rules;
}

}  // namespace ttt
