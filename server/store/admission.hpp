#pragma once

#include <cstddef>

#include "store/store.hpp"

namespace ttt {

/// The compare half of a commit, for stores that do it in this process. `revision_of` reads a key's
/// current revision. If the commit may go ahead, `rooms` is adjusted for it.
template <class RevisionOf>
[[nodiscard]] CommitResult admit(const Commit& commit, RevisionOf revision_of, std::size_t& rooms,
                                 std::size_t max_rooms) {
  std::size_t rooms_after = rooms;
  for (const Write* write : {&commit.first, commit.second ? &*commit.second : nullptr}) {
    if (write == nullptr) continue;
    const Record& record = write->record;
    if (revision_of(write->key) + 1 != record.revision) return CommitResult::conflict;
    if (record.revision == 1 && record.is_room()) ++rooms_after;
    // Only rooms are ever deleted.
    if (record.revision > 1 && !record.exists()) --rooms_after;
  }
  if (rooms_after > rooms && rooms_after > max_rooms) return CommitResult::full;
  rooms = rooms_after;
  return CommitResult::committed;
}

}  // namespace ttt
