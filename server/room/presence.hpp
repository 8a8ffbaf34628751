#pragma once

#include <algorithm>
#include <array>

#include "base/roster.hpp"

namespace ttt {

/// The nodes on which a seat has a connection. A node adds only itself, and removes only itself
/// or nodes that have died, so a late disconnect on one cannot undo a reconnect on another.
struct Presence {
  /// Four are enough to show that the seat is connected. A fifth node lists itself when a slot comes free.
  std::array<NodeId, 4> nodes{};

  [[nodiscard]] bool any() const { return nodes != decltype(nodes){}; }

  void add(NodeId node) {
    if (std::ranges::count(nodes, node) > 0) return;
    if (const auto slot = std::ranges::find(nodes, no_node); slot != nodes.end()) *slot = node;
  }

  /// This presence without dead nodes, and with the roster's own node listed only if `here`.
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
