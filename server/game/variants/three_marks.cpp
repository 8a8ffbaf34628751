#include "game/rules.hpp"
#include "game/variants/grid.hpp"

namespace ttt {
namespace {

/// No player keeps more than three marks. A fourth clears the mover's oldest, before lines are looked for.
class ThreeMarks final : public Rules {
 public:
  consteval ThreeMarks()
      : Rules({.title = "Three marks",
               .summary = "Three in a row wins, but you keep only three marks: a fourth clears your oldest. After 100 "
                          "moves the game is a draw.",
               .cell_count = grid::size,
               .longest_game = 100,
               .has_move_limit = true,
               .method = Method::solve_backwards}) {}

  std::optional<Outcome> finish_move(Position& position) const override {
    // The sides alternate, so the oldest of seven marks is the mover's.
    if (position.queue().size() > most_marks) position.remove_oldest();
    const Mark mover = position.last_mover();
    if (grid::has_line(position.cells_of(mover))) return Outcome{mover, Reason::line};
    if (position.moves().size() == longest_game) return Outcome{std::nullopt, Reason::move_limit};
    return std::nullopt;
  }

  [[nodiscard]] std::vector<CellSet> winning_lines(const Position& position, Mark winner) const override {
    return grid::lines_in(grid::squares_of(position.cells_of(winner)));
  }

  [[nodiscard]] std::optional<Cell> next_to_vanish(const Position& position) const override {
    if (position.queue().size() < most_marks) return std::nullopt;
    return position.queue().front();
  }

 private:
  /// Three for each side.
  static constexpr std::size_t most_marks = 6;
};

}  // namespace

const Rules& three_marks_rules() {
  static constexpr ThreeMarks rules;
  return rules;
}

}  // namespace ttt
