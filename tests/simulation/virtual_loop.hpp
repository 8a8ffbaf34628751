#pragma once

#include <map>
#include <memory>
#include <utility>

#include "base/event_loop.hpp"

namespace ttt {

/// A timer on anything that has `after`.
template <class Loop>
class VirtualTimer final : public Timer {
 public:
  VirtualTimer(Loop& loop, std::function<void()> action) : loop_(loop), action_(std::move(action)) {}

  void set(Millis delay) override {
    armed_ = std::make_shared<std::function<void()>>(action_);
    loop_.after(delay, [weak = std::weak_ptr(armed_)] {
      if (const auto action = weak.lock()) (*action)();
    });
  }

  void cancel() override { armed_.reset(); }

 private:
  Loop& loop_;
  std::function<void()> action_;
  std::shared_ptr<std::function<void()>> armed_;
};

/// An event loop whose time moves only when it is told to, and then at no cost.
class VirtualLoop final : public EventLoop {
 public:
  void post(std::function<void()> task) override { after(Millis::zero(), std::move(task)); }
  void after(Millis delay, std::function<void()> task) { tasks_.emplace(now_ + std::max(delay, {}), std::move(task)); }

  [[nodiscard]] SteadyTime now() const override { return now_; }
  [[nodiscard]] Instant instant() const { return Instant(std::chrono::floor<Millis>(now_.time_since_epoch())); }

  [[nodiscard]] std::unique_ptr<Timer> make_timer(std::function<void()> action) override {
    return std::make_unique<VirtualTimer<VirtualLoop>>(*this, std::move(action));
  }

  void run_for(Millis time) {
    const SteadyTime end = now_ + time;
    while (!tasks_.empty() && tasks_.begin()->first <= end) {
      const auto task = tasks_.extract(tasks_.begin());
      now_ = task.key();
      task.mapped()();
    }
    now_ = end;
  }

 private:
  SteadyTime now_{std::chrono::days(1'000)};
  std::multimap<SteadyTime, std::function<void()>> tasks_;
};

}  // namespace ttt
