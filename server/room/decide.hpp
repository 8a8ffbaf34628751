#pragma once

#include <optional>
#include <variant>

#include "room/change.hpp"
#include "room/command.hpp"
#include "room/context.hpp"
#include "room/error.hpp"

namespace ttt {

struct Sender {
  Role role = Role::spectator;
  /// When the command reached the server. Nobody's clock is charged for the wait since then.
  Instant arrived;
};

struct Accepted {
  /// The sender's role afterwards.
  Role role;
  /// Empty if the command changes nothing.
  std::optional<Change> change{};
};

using Decision = std::variant<Accepted, Error>;

/// A new room, with its host connected to this node.
[[nodiscard]] Change open_room(const Setup& setup, const Context& context);

/// What a command does to `room`, which `settle` has brought up to date. Pure: it has no I/O, clock
/// or random source of its own.
[[nodiscard]] Decision decide(const Room& room, Sender sender, const Command& command, const Context& context);

}  // namespace ttt
