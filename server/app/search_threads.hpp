#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>

#include "base/event_loop.hpp"
#include "base/workers.hpp"

namespace ttt {

/// How many CPUs' worth of time this process's control groups allow it, if they set a limit. That is
/// how containers and systemd units are limited. `root` is where /proc and /sys are found.
[[nodiscard]] std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

/// One thread for each whole CPU that the affinity and the quota allow, from 1 to 8.
[[nodiscard]] std::size_t search_thread_count();

/// Starts threads of low priority. Destroying them drops the tasks that have not begun and waits for
/// the rest, so destroy the `SearchQueue` first, which cancels those.
[[nodiscard]] std::unique_ptr<Workers> start_search_threads(EventLoop& loop, std::size_t count = search_thread_count());

}  // namespace ttt
