#pragma once

#include <list>

#include "simulation/link.hpp"

namespace ttt {

/// A player who turns on their opponent. They open copies of their own seat that toggle a wish for a new
/// game, and spectators that keep asking for the state, all without reading the answers.
class Heckler {
 public:
  Heckler(Node& node, const std::string& room, const std::string& token) {
    for (int count = 0; count < 4; ++count) {
      copies_.emplace_back(node, nullptr).write(Json{{"type", "resume"}, {"room", room}, {"token", token}}.dump());
      spectators_.emplace_back(node, nullptr).write(Json{{"type", "watch"}, {"room", room}}.dump());
    }
  }

  void act() {
    for (Link& copy : copies_) {
      wishing_ = !wishing_;
      copy.write(wishing_ ? R"({"type":"new_game"})" : R"({"type":"new_game","accept":false})");
    }
    for (Link& spectator : spectators_) spectator.write(R"({"type":"sync"})");
  }

  [[nodiscard]] bool is_on(const Node& node) const {
    const auto leads_there = [&](const Link& link) { return link.leads_to(node); };
    return std::ranges::any_of(copies_, leads_there) || std::ranges::any_of(spectators_, leads_there);
  }

 private:
  std::list<Link> copies_;
  std::list<Link> spectators_;
  bool wishing_ = false;
};

}  // namespace ttt
