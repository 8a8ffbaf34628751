#pragma once

#include <vector>

#include "engine/value.hpp"

namespace ttt {

/// Solves three marks, whose games can go round in circles, by working backwards from its wins.
/// The queue of up to six marks is the whole position: its length, or else the owner of its oldest
/// mark, says who is to move, and the rules treat both sides alike.
class BackwardSolver {
 public:
  explicit BackwardSolver(Variant variant);

  [[nodiscard]] Value value_of(const Game& game, Cell cell) const;

 private:
  /// The value of the best move in each position if there were no limit on moves, by `queue_index`.
  std::vector<Value> best_;
};

}  // namespace ttt
