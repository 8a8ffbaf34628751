#pragma once

#include <chrono>

namespace ttt {

using Millis = std::chrono::milliseconds;

/// A moment on the store's clock, which every node shares.
using Instant = std::chrono::sys_time<Millis>;

/// A moment on this process's monotonic clock, for rates and timeouts.
using SteadyTime = std::chrono::steady_clock::time_point;

}  // namespace ttt
