#pragma once

#include <cstddef>

#include "store/store.hpp"

namespace ttt {

/// The compare half of a commit, for stores that do it in this process. `stored` reads a key's current
/// record. If the commit may go ahead, `rooms` is adjusted for it.
template <class Stored>
[[nodiscard]] CommitResult admit(const Commit& commit, Stored stored, std::size_t& rooms, std::size_t max_rooms) {
  std::size_t rooms_after = rooms;
  for (const auto& [key, record] : commit.writes) {
    const Record& before = stored(key);
    if (before.revision + 1 != record.revision) return CommitResult::conflict;
    if (record.is_room()) ++rooms_after;
    if (before.is_room()) --rooms_after;
  }
  if (rooms_after > rooms && rooms_after > max_rooms) return CommitResult::full;
  rooms = rooms_after;
  return CommitResult::committed;
}

}  // namespace ttt
