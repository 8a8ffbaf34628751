#pragma once

#include "engine/value.hpp"

namespace ttt {

/// Whether the exact value of every move is known.
[[nodiscard]] bool is_solved(Variant variant);

/// The exact value of the legal move `cell`, in a solved variant.
[[nodiscard]] Value value_of(const Game& game, Cell cell);

/// Builds the tables now, of one variant or of all, so that the first call of `value_of` is as quick as the rest.
void warm_up_solver(Variant variant);
void warm_up_solver();

}  // namespace ttt
