#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "engine/options.hpp"
#include "game/level.hpp"

namespace ttt::ultimate {

/// How many playouts a level that searches may spend on a move.
[[nodiscard]] unsigned budget_of(Level level);

/// The best move that `budget` playouts find, in a game that is not over.
[[nodiscard]] Cell best_move(const Game& game, unsigned budget, std::uint32_t seed,
                             const std::atomic<bool>* cancelled = nullptr);

/// What `options_in` gives for ultimate.
[[nodiscard]] std::vector<Option> scored_options(const Game& game, const std::atomic<bool>* cancelled = nullptr);

}  // namespace ttt::ultimate
