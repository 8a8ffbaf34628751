#pragma once

#include <cstdint>

#include "base/downtime.hpp"
#include "base/roster.hpp"
#include "base/time.hpp"

namespace ttt {

/// What decides how long a room or a tournament is kept.
enum class Standing : std::uint8_t { unplayed, played, friends };

struct RoomPolicy {
  Millis grace = std::chrono::seconds(60);
  Millis ttl = std::chrono::days(7);
  Millis friends_ttl = std::chrono::days(180);
  /// False if players' names are neither stored nor shown.
  bool names = true;

  /// How long a room may sit empty and unchanged.
  [[nodiscard]] Millis lifetime(Standing standing) const {
    if (standing == Standing::friends) return friends_ttl;
    return standing == Standing::played ? ttl : std::min<Millis>(ttl, std::chrono::days(1));
  }
};

/// All that room logic knows of the world outside the room.
struct Context {
  Instant now;
  const Roster& roster;
  const RoomPolicy& policy;
  const Downtime& downtime;
  /// How far the calendar is ahead of `now`.
  Millis calendar_lead{};

  [[nodiscard]] Instant expiry(Standing standing, Instant active_at) const {
    return downtime.end_of(policy.lifetime(standing), active_at, roster.up_since);
  }

  /// A moment as people are to be told it.
  [[nodiscard]] Instant on_calendar(Instant moment) const { return moment + calendar_lead; }
};

}  // namespace ttt
