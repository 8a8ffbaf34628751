#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tournament/tournament.hpp"

namespace ttt {

enum class TournamentStatus : std::uint8_t { open, playing, finished };
template <>
inline constexpr auto names<TournamentStatus> = name_list("open", "playing", "finished");

[[nodiscard]] TournamentStatus status_of(const Tournament& tournament);

/// One line of the table. It points into its tournament.
struct Placement {
  const Entrant* entrant;
  /// Equal points share a rank.
  std::size_t rank = 0;
  unsigned wins = 0;
  unsigned draws = 0;
  unsigned losses = 0;
  /// The entrant's game in play, or empty.
  std::string_view room{};

  [[nodiscard]] unsigned half_points() const { return 2 * wins + draws; }
};

/// By points, highest first; then by fewer games played; then by number. Pure.
[[nodiscard]] std::vector<Placement> standings_of(const Tournament& tournament);

}  // namespace ttt
