#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "record/envelope.hpp"
#include "tournament/tournament.hpp"

// A tournament as the stores hold it. These bytes are released: every later version must read them.
namespace ttt {

/// The record format that brought tournaments.
inline constexpr std::uint8_t tournament_format = 3;

[[nodiscard]] std::string encode_tournament(const Tournament& tournament);

[[nodiscard]] std::variant<Tournament, TooNew, Damaged> decode_tournament(std::string_view body);

}  // namespace ttt
