#pragma once

#include <memory>

#include "base/event_loop.hpp"
#include "store/store.hpp"

namespace ttt {

/// A store that keeps nothing over a restart.
[[nodiscard]] std::unique_ptr<Store> open_memory_store(EventLoop& loop, Holdings limits);

}  // namespace ttt
