#pragma once

#include "engine/ultimate/estimate.hpp"

namespace bench {

/// Plays quick games of the engine against itself, and finds the weights whose estimates best foretell them.
[[nodiscard]] ttt::ultimate::Features fit_weights(ttt::Variant variant, unsigned games);

}  // namespace bench
