#pragma once

#include <array>
#include <optional>
#include <variant>

#include "room/context.hpp"
#include "room/room.hpp"

namespace ttt {

/// Who is in the room through this node.
struct Attendance {
  std::array<bool, 2> seats{};
  /// Spectators too. They are not in the record, so their node keeps the room alive for them.
  bool anyone = false;
  /// The last of them has just gone, so the room's idle time starts now.
  bool just_emptied = false;
};

struct Settled {};
struct Expired {};
using Upkeep = std::variant<Settled, Room, Expired>;

/// The next change that happens with nobody asking: someone came or went, a node died, an outage
/// ended, a bot moves, a flag falls or the room expires. Pure. Repeat it until it gives `Settled`.
[[nodiscard]] Upkeep settle(const Room& room, const Attendance& here, const Context& context);

/// When the game moves on by itself, through a bot's move or a flag fall.
[[nodiscard]] std::optional<Instant> deadline_of(const Room& room);

/// When a node that has someone in the room must next call `settle`.
[[nodiscard]] Instant next_upkeep(const Room& room, const RoomPolicy& policy);

}  // namespace ttt
