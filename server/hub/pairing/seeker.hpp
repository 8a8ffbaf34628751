#pragma once

#include <functional>
#include <optional>
#include <string>

#include "hub/rooms/job.hpp"

namespace ttt {

/// Someone who has sent `match`, in a tournament or outside one.
///
/// Both pair in the same way. One record names the rooms that are waiting, and is changed by the commit that opens or
/// fills one, so pairing works across any number of nodes. Here that record is the `list`.
struct Seeker {
  using Done = std::function<void(const Verdict&)>;

  /// The job that seats this seeker in a waiting room, or puts them back in a seat that is theirs already.
  [[nodiscard]] Job job_to_sit(std::optional<Write> list, std::optional<Mark> mark, Done done) const;
  /// The job that opens a room for this seeker to wait in. `setup` lacks only its kind and its host.
  [[nodiscard]] Job job_to_wait(Write list, Setup setup, Done done) const;

  SessionPtr session;
  std::string name;
  std::string token;
  /// How often placing them has been begun. Each attempt but the last lost a race.
  int attempts = 0;
  bool paid_for_room = false;
};

}  // namespace ttt
