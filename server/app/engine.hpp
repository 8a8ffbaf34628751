#pragma once

#include "game/level.hpp"
#include "game/variant.hpp"

namespace ttt {

/// Is an engine on standard input and output. It throws if the variant has no such level, or if the
/// input breaks the protocol.
void run_engine(Variant variant, Level level);

}  // namespace ttt
