#pragma once

#include <cstdint>

#include "game/game.hpp"

namespace bench {

inline constexpr unsigned baseline_playouts = 100'000;

/// The yardstick for ultimate's engine: textbook Monte Carlo tree search (UCT) on bitboards, with
/// uniformly random playouts, results from 0 to 1, and an exploration constant of 0.7.
[[nodiscard]] ttt::Cell plain_uct_move(const ttt::Game& game, unsigned playouts, std::uint32_t seed);

}  // namespace bench
