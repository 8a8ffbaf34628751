#pragma once

#include "engine/fast_random.hpp"
#include "engine/ultimate/bitboard.hpp"

namespace ttt::ultimate {

/// Plays a game that is not over to its end, with quick moves that are random but not foolish.
/// It gives the result for the side to move, from 0 for a loss to 1 for a win.
[[nodiscard]] float play_out(Bitboard position, FastRandom& random);

}  // namespace ttt::ultimate
