#pragma once

#include <cstddef>
#include <vector>

#include "base/time.hpp"

namespace ttt {

/// The times at which nobody could be served. They do not count towards anything's lifetime.
///
/// Each call takes the roster's `up_since`. If that is not the one noted here, there has been an outage of unknown
/// length, and all the time before its end counts as downtime. So every doubt keeps a room for longer.
struct Downtime {
  static constexpr std::size_t most_outages = 64;

  struct Outage {
    Instant from;
    Instant until;

    bool operator==(const Outage&) const = default;
  };

  /// Notes that a node is serving at `now`.
  void note_uptime(Instant now, Instant up_since);

  /// When `lifetime` has been served since `start`, if there is no further outage.
  [[nodiscard]] Instant end_of(Millis lifetime, Instant start, Instant up_since) const;
  /// The reverse: whatever started by this time has had its `lifetime` at `now`.
  [[nodiscard]] Instant start_of(Millis lifetime, Instant now, Instant up_since) const;

  bool operator==(const Downtime&) const = default;

  /// Oldest first.
  std::vector<Outage> outages;
  Instant noted_up_since;
  Instant last_seen_up;
};

}  // namespace ttt
