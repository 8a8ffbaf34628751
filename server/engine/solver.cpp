#include "engine/solver.hpp"

#include <optional>
#include <variant>
#include <vector>

#include "base/ensure.hpp"
#include "engine/backward_solver.hpp"
#include "engine/forward_solver.hpp"

namespace ttt {
namespace {

using Solver = std::variant<ForwardSolver, BackwardSolver>;

/// By `index_of` each variant. One that is not solved has none.
const std::vector<std::optional<Solver>>& solvers() {
  static const auto all = [] {
    std::vector<std::optional<Solver>> made(names<Variant>.size());
    for (const Variant variant : all_variants()) {
      const Method method = rules_of(variant).method;
      if (method == Method::solve_forwards) made[index_of(variant)] = ForwardSolver(variant);
      if (method == Method::solve_backwards) made[index_of(variant)] = BackwardSolver(variant);
    }
    return made;
  }();
  return all;
}

}  // namespace

bool is_solved(Variant variant) {
  const Method method = rules_of(variant).method;
  return method == Method::solve_forwards || method == Method::solve_backwards;
}

Value value_of(const Game& game, Cell cell) {
  const auto& solver = solvers()[index_of(game.variant())];
  ensure(solver.has_value(), "only a solved variant has exact values");
  return std::visit([&](const auto& each) { return each.value_of(game, cell); }, *solver);
}

void warm_up_solver() { solvers(); }

}  // namespace ttt
