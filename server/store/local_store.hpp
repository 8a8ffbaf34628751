#pragma once

#include <chrono>

#include "base/event_loop.hpp"
#include "store/store.hpp"

namespace ttt {

/// The clock and roster of a store that has one server to itself. Every start ends an outage.
class LocalStore : public Store {
 public:
  [[nodiscard]] Instant now() const final { return started_at_ + std::chrono::floor<Millis>(loop_.now() - started_); }
  [[nodiscard]] const Roster& roster() const final { return roster_; }

 protected:
  explicit LocalStore(EventLoop& loop) : loop_(loop), started_(loop.now()) {
    const auto wall_clock = std::chrono::system_clock::now();
    const auto self = static_cast<NodeId>(wall_clock.time_since_epoch().count()) | 1U;
    started_at_ = std::chrono::floor<Millis>(wall_clock);
    roster_ = {.self = self, .alive = {self}, .up_since = started_at_};
  }

  void end_outage() {
    roster_.up_since = now();
    if (listener() != nullptr) listener()->on_recovery();
  }

  [[nodiscard]] EventLoop& loop() const { return loop_; }

 private:
  EventLoop& loop_;
  SteadyTime started_;
  Instant started_at_;
  Roster roster_;
};

}  // namespace ttt
