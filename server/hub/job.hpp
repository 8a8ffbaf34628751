#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "hub/session.hpp"
#include "room/command.hpp"
#include "store/store.hpp"

namespace ttt {

/// How a job ended: the room as it then stands, or why not.
using Verdict = std::variant<const Room*, Error>;

/// A request that waits its turn in a room.
struct Job {
  /// A `Setup` opens the room. If the code is taken, its verdict is `stale`.
  std::variant<Command, std::shared_ptr<const Setup>> ask;
  /// Who is sent the state if it succeeds.
  SessionPtr session{};
  /// Set if the session enters the room by this job: the token for `joined`, empty for a spectator.
  std::optional<std::string> entry_token{};
  /// Committed with the room or not at all. If either has changed, the verdict is `stale`.
  std::unique_ptr<Write> companion{};
  /// If set, it takes over telling the session of an error.
  std::function<void(const Verdict&)> on_verdict{};

  // Kept by the room.
  Role role = Role::spectator;
  /// Whether the room has been loaded since this job arrived.
  bool saw_fresh_record = false;
};

}  // namespace ttt
