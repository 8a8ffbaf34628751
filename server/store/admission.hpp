#pragma once

#include <cstddef>

#include "store/store.hpp"

namespace ttt {

/// The compare half of a commit, for stores that do it in this process. `stored` reads a key's current
/// record. If the commit may go ahead, the count of rooms in `held` is adjusted for it.
template <class Stored>
[[nodiscard]] CommitResult admit(const Commit& commit, Stored stored, Holdings& held, const Holdings& limits) {
  std::size_t rooms_after = held.rooms;
  for (const auto& [key, record] : commit.writes) {
    const Record& before = stored(key);
    if (before.revision + 1 != record.revision) return CommitResult::conflict;
    if (record.is_filed()) ++rooms_after;
    if (before.is_filed()) --rooms_after;
  }
  if (rooms_after > held.rooms && rooms_after > limits.rooms) return CommitResult::full;
  if (commit.needs_space_for_game && held.games >= limits.games) return CommitResult::full_of_games;
  held.rooms = rooms_after;
  return CommitResult::committed;
}

}  // namespace ttt
