#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "base/event_loop.hpp"

namespace ttt {

/// Notices when this process has not been running, as under SIGSTOP or on a paused machine. It looks at
/// the clock several times a second, so a long gap between two looks can only be a pause.
class PauseWatch {
 public:
  /// A gap longer than this is a pause.
  static constexpr Millis longest_gap{1'500};

  /// `on_pause` runs on the loop soon after each pause, and never from inside `now`.
  PauseWatch(EventLoop& loop, std::function<void()> on_pause)
      : loop_(loop), report_(loop.make_timer(std::move(on_pause))), tick_(loop.make_timer([this] { tick(); })) {
    tick();
  }
  PauseWatch(const PauseWatch&) = delete;
  PauseWatch& operator=(const PauseWatch&) = delete;

  /// The loop's time. Every call looks for a gap, so whoever is first to run after a pause already sees it.
  SteadyTime now() {
    const SteadyTime time = loop_.now();
    if (time - std::exchange(last_look_, time) > longest_gap) {
      running_since_ = time;
      report_->set(Millis::zero());
    }
    return time;
  }

  /// The end of the last pause that `now` has noticed, or else the moment when the watch was made.
  [[nodiscard]] SteadyTime running_since() const { return running_since_; }

 private:
  static constexpr Millis tick_interval{250};

  void tick() {
    now();
    tick_->set(tick_interval);
  }

  EventLoop& loop_;
  SteadyTime last_look_ = loop_.now();
  SteadyTime running_since_ = last_look_;
  std::unique_ptr<Timer> report_;
  std::unique_ptr<Timer> tick_;
};

}  // namespace ttt
