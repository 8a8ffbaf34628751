#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "room/room.hpp"

namespace ttt {

/// How many of its latest games a room's history keeps.
inline constexpr std::size_t past_games_a_room = 200;

/// A finished game, as a history keeps it.
struct PastGame {
  struct Side {
    /// Empty for no name.
    std::string name;
    std::optional<Level> bot;
    /// Only in a tournament's history, and otherwise 0.
    std::uint32_t entrant = 0;

    bool operator==(const Side&) const = default;
  };

  std::uint32_t number = 0;
  Game game;
  Instant ended_at;
  /// X's, then O's.
  std::array<Side, 2> sides;

  bool operator==(const PastGame&) const = default;
};

/// The finished game in `room`.
[[nodiscard]] inline PastGame past_game_of(const Room& room, Instant ended_at, const RoomPolicy& policy) {
  PastGame past{.number = room.game_number, .game = room.game, .ended_at = ended_at};
  for (const Mark mark : both_marks) {
    const Player& player = room.seated(room.seat_of(mark));
    past.sides[index_of(mark)] = {policy.names ? player.name : "",
                                  player.bot ? std::optional(player.bot->level) : std::nullopt};
  }
  return past;
}

/// The next room, and whatever else follows from it. One commit stores it all.
struct Change {
  Room room;
  bool has_move = false;
  /// It starts a game, or starts to seek one.
  bool starts_game = false;
  /// Set by the change that ends a game.
  std::optional<PastGame> finished{};
};

}  // namespace ttt
