#pragma once

#include <memory>
#include <string>

#include "base/event_loop.hpp"
#include "store/store.hpp"

namespace ttt {

/// The store in the SQLite file at `path`. Throws a StoreError that names the file.
[[nodiscard]] std::unique_ptr<Store> open_sqlite_store(EventLoop& loop, const std::string& path, Holdings limits);

}  // namespace ttt
