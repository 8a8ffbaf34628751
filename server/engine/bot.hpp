#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "engine/solver.hpp"
#include "game/game.hpp"
#include "game/level.hpp"

namespace ttt {

/// The levels that a variant offers, weakest first.
[[nodiscard]] std::span<const Level> levels_of(Variant variant);

/// Whether a move is worth handing to a search thread. If not, it takes well under a millisecond.
/// `choose_move` gives the same move on either, so nodes need not agree on this.
[[nodiscard]] bool needs_search(Variant variant, Level level);

/// The bot's move in a game that is not over. It depends on the game, the level and the seed alone,
/// so every node picks the same. A level that the variant does not offer plays as its strongest.
/// Once another thread sets `cancelled`, it soon returns a legal move that means nothing.
[[nodiscard]] Cell choose_move(const Game& game, Level level, std::uint32_t seed,
                               const std::atomic<bool>* cancelled = nullptr);

/// The moves among which a bot that does not search draws lots. The level is easy, medium or perfect.
[[nodiscard]] CellSet candidate_moves(const Game& game, Level level);

}  // namespace ttt
