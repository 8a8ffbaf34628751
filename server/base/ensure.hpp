#pragma once

#include <cstdio>
#include <cstdlib>
#include <source_location>

namespace ttt {

/// An assertion that stays on in Release, for what must never be stored or shown. Stopping is the
/// safe answer to a bug here: every game is already on disk, and a restart resumes it.
inline void ensure(bool holds, const char* claim, std::source_location where = std::source_location::current()) {
  if (holds) [[likely]] {
    return;
  }
  std::fprintf(stderr, "%s:%u: this must hold, and does not: %s\n", where.file_name(), where.line(), claim);
  std::abort();
}

}  // namespace ttt
