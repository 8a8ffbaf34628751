#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "room/change.hpp"

// A finished game as a history holds it. These bytes are released: every later version must read them.
namespace ttt {

[[nodiscard]] std::string encode_past_game(const PastGame& past);

/// Nothing, if the bytes are damaged or name a variant or level that only a later release has.
[[nodiscard]] std::optional<PastGame> decode_past_game(std::string_view body);

}  // namespace ttt
