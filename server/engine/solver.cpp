#include "engine/solver.hpp"

#include "base/ensure.hpp"
#include "engine/backward_solver.hpp"
#include "engine/forward_solver.hpp"

namespace ttt {
namespace {

struct Solvers {
  ForwardSolver recursive{Variant::recursive};
  ForwardSolver classic{Variant::classic};
  BackwardSolver three_marks{Variant::three_marks};
};

const Solvers& solvers() {
  static const Solvers all;
  return all;
}

}  // namespace

bool is_solved(Variant variant) {
  return variant == Variant::recursive || variant == Variant::classic || variant == Variant::three_marks;
}

Value value_of(const Game& game, Cell cell) {
  ensure(is_solved(game.variant()), "only a solved variant has exact values");
  if (game.variant() == Variant::three_marks) return solvers().three_marks.value_of(game, cell);
  return (game.variant() == Variant::classic ? solvers().classic : solvers().recursive).value_of(game, cell);
}

void warm_up_solver() { solvers(); }

}  // namespace ttt
