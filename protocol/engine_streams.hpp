#pragma once

#include <cstdint>
#include <iosfwd>

#include "game/level.hpp"
#include "game/variant.hpp"

namespace ttt {

/// Plays one game as the built-in bot, in CodinGame's protocol, until `input` ends. Input that breaks
/// the protocol throws a `std::runtime_error` that names the line and the cause.
void play_as_engine(std::istream& input, std::ostream& output, Variant variant, Level level, std::uint32_t seed);

}  // namespace ttt
