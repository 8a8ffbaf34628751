#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "base/time.hpp"

namespace ttt {

/// One life of one server process. An id is never reused, so a dead node stays dead.
using NodeId = std::uint64_t;
inline constexpr NodeId no_node = 0;

/// Who is serving, and since when.
struct Roster {
  NodeId self = no_node;
  std::vector<NodeId> alive;
  /// Ids rise, so one above this belongs to a node that started after the roster was read.
  NodeId newest = std::numeric_limits<NodeId>::max();
  /// The end of the last outage.
  Instant up_since;
  /// The highest record format that every live node reads. A store with only one node leaves it at 255.
  std::uint8_t common_format = 255;

  [[nodiscard]] bool is_dead(NodeId node) const {
    return node <= newest && std::ranges::find(alive, node) == alive.end();
  }

  bool operator==(const Roster&) const = default;
};

}  // namespace ttt
