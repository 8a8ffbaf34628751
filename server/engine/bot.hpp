#pragma once

#include <cstdint>

#include "game/game.hpp"
#include "game/level.hpp"

namespace ttt {

/// The moves that a bot of this level rates best. The game must not be over.
[[nodiscard]] CellSet candidate_moves(const Game& game, Level level);

/// One of the candidates. It depends on the arguments alone, so every node picks the same.
[[nodiscard]] Cell choose_move(const Game& game, Level level, std::uint32_t seed);

}  // namespace ttt
