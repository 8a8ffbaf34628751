#pragma once

#include <cstddef>
#include <functional>

namespace ttt {

/// Threads for work that would hold up the event loop. Tests supply some with virtual time.
class Workers {
 public:
  virtual ~Workers() = default;

  /// How many tasks can run at once. The caller keeps the rest waiting, in an order of its choice.
  [[nodiscard]] virtual std::size_t count() const = 0;
  /// Runs `work` on one of the threads, and then `done` on the loop.
  virtual void run(std::function<void()> work, std::function<void()> done) = 0;
};

}  // namespace ttt
