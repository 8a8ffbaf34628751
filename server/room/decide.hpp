#pragma once

#include <optional>
#include <variant>

#include "room/command.hpp"
#include "room/context.hpp"
#include "room/error.hpp"

namespace ttt {

struct Accepted {
  /// The sender's role afterwards.
  Role role;
  /// Empty if the command changes nothing.
  std::optional<Room> next;
};

using Decision = std::variant<Accepted, Error>;

/// A new room, with its host connected to this node.
[[nodiscard]] Room open_room(const Setup& setup, const Context& context);

/// What a command from a connection in `role` does to `room`, which `settle` has brought up to
/// date. Pure: it has no I/O, clock or random source of its own.
[[nodiscard]] Decision decide(const Room& room, Role role, const Command& command, const Context& context);

}  // namespace ttt
