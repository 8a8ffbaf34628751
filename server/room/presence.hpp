#pragma once

#include <algorithm>
#include <array>

#include "base/roster.hpp"

namespace ttt {

/// The nodes on which a seat has a connection. Each node adds and removes only itself, or the
/// dead, so a late disconnect on one cannot undo a reconnect on another.
struct Presence {
  /// A fifth node need not be listed, as the seat is connected anyway. It takes the next free slot.
  std::array<NodeId, 4> nodes{};

  [[nodiscard]] bool any() const { return nodes != decltype(nodes){}; }

  void add(NodeId node) {
    if (std::ranges::count(nodes, node) > 0) return;
    if (const auto slot = std::ranges::find(nodes, no_node); slot != nodes.end()) *slot = node;
  }

  /// This presence without the dead, and with the roster's own node listed only if `here`.
  [[nodiscard]] Presence corrected(const Roster& roster, bool here) const {
    Presence next = *this;
    for (NodeId& node : next.nodes) {
      if (node != no_node && (node == roster.self ? !here : roster.is_dead(node))) node = no_node;
    }
    if (here) next.add(roster.self);
    return next;
  }

  bool operator==(const Presence&) const = default;
};

}  // namespace ttt
