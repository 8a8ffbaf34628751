#pragma once

#include "base/roster.hpp"
#include "base/time.hpp"

namespace ttt {

struct RoomPolicy {
  Millis grace = std::chrono::seconds(60);
  Millis ttl = std::chrono::days(7);
  /// False if players' names are neither stored nor shown.
  bool names = true;

  /// How long a room may sit empty and unchanged.
  [[nodiscard]] Millis lifetime(bool played) const {
    return played ? ttl : std::min<Millis>(ttl, std::chrono::days(1));
  }
};

/// All that room logic knows of the world outside the room.
struct Context {
  Instant now;
  const Roster& roster;
  const RoomPolicy& policy;
};

}  // namespace ttt
