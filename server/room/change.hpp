#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "room/room.hpp"

namespace ttt {

/// A finished game, as its room's history keeps it.
struct PastGame {
  struct Side {
    /// Empty for no name.
    std::string name;
    std::optional<Level> bot;

    bool operator==(const Side&) const = default;
  };

  std::uint32_t number = 0;
  Game game;
  Instant ended_at;
  /// X's, then O's.
  std::array<Side, 2> sides;

  bool operator==(const PastGame&) const = default;
};

/// The next room, and whatever else follows from it. One commit stores it all.
struct Change {
  Room room;
  bool has_move = false;
  /// Set by the change that ends a game.
  std::optional<PastGame> finished{};
};

}  // namespace ttt
