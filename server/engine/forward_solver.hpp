#pragma once

#include <vector>

#include "engine/value.hpp"

namespace ttt {

/// Solves a variant on one grid whose games are few enough to play out. It remembers the values of
/// the openings, and from any later position the whole tree is a few hundred moves.
class ForwardSolver {
 public:
  explicit ForwardSolver(Variant variant);

  [[nodiscard]] Value value_of(const Game& game, Cell cell) const;

 private:
  [[nodiscard]] Value best_in(const Game& game) const;
  void remember(const Game& game);

  /// The value of the best move in each opening, by `queue_index`.
  std::vector<Value> openings_;
};

}  // namespace ttt
