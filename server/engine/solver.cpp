#include "engine/solver.hpp"

#include <array>
#include <mutex>
#include <optional>
#include <variant>

#include "base/ensure.hpp"
#include "engine/backward_solver.hpp"
#include "engine/forward_solver.hpp"

namespace ttt {
namespace {

using Solver = std::variant<ForwardSolver, BackwardSolver>;

/// Each is built when it is first needed, since an engine's process plays only one variant.
const Solver& solver_of(Variant variant) {
  static std::array<std::once_flag, names<Variant>.size()> built;
  static std::array<std::optional<Solver>, names<Variant>.size()> solvers;
  ensure(is_solved(variant), "only a solved variant has exact values");
  auto& solver = solvers[index_of(variant)];
  std::call_once(built[index_of(variant)], [&] {
    const bool forwards = rules_of(variant).method == Method::solve_forwards;
    solver = forwards ? Solver(ForwardSolver(variant)) : Solver(BackwardSolver(variant));
  });
  return *solver;
}

}  // namespace

bool is_solved(Variant variant) {
  const Method method = rules_of(variant).method;
  return method == Method::solve_forwards || method == Method::solve_backwards;
}

Value value_of(const Game& game, Cell cell) {
  return std::visit([&](const auto& solver) { return solver.value_of(game, cell); }, solver_of(game.variant()));
}

void warm_up_solver(Variant variant) {
  if (is_solved(variant)) solver_of(variant);
}

void warm_up_solver() {
  for (const Variant variant : all_variants()) warm_up_solver(variant);
}

}  // namespace ttt
