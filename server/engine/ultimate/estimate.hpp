#pragma once

#include <array>

#include "engine/ultimate/bitboard.hpp"

namespace ttt::ultimate {

/// A few numbers that describe a position from the side to move, or a weight for each of them. The last
/// three are about the count of boards, and are 0 where that decides nothing.
using Features = std::array<float, 13>;

[[nodiscard]] Features features_of(const Bitboard& position);

/// Turns a weighted sum of features into an expected result, from 0 for a loss to 1 for a win.
[[nodiscard]] float expected_result(const Features& features, const Features& weights);

/// The expected result for the side to move, judged with no search. The game must not be over.
[[nodiscard]] float estimate(const Bitboard& position);

}  // namespace ttt::ultimate
