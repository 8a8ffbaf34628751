#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "simulation/virtual_loop.hpp"

namespace ttt {

/// One server's view of the virtual loop. It can be paused, as by SIGSTOP. Destroying it is a kill:
/// nothing that it had scheduled runs.
class Process final : public EventLoop {
 public:
  explicit Process(VirtualLoop& world) : world_(world) {}

  void post(std::function<void()> task) override { after(Millis::zero(), std::move(task)); }
  void after(Millis delay, std::function<void()> task) { world_.after(delay, guard(std::move(task))); }
  [[nodiscard]] SteadyTime now() const override { return world_.now(); }

  [[nodiscard]] std::unique_ptr<Timer> make_timer(std::function<void()> action) override {
    return std::make_unique<VirtualTimer<Process>>(*this, std::move(action));
  }

  /// `task` as something that may be called at any time: it waits out a pause, and does nothing after a kill.
  [[nodiscard]] std::function<void()> guard(std::function<void()> task) const {
    return [weak = std::weak_ptr(state_), task = std::move(task)] {
      if (const auto state = weak.lock()) state->paused ? state->held.push_back(task) : task();
    };
  }

  [[nodiscard]] bool is_paused() const { return state_->paused; }
  void pause() { state_->paused = true; }

  void resume() {
    state_->paused = false;
    for (auto& task : std::exchange(state_->held, {})) post(std::move(task));
  }

 private:
  struct State {
    bool paused = false;
    std::vector<std::function<void()>> held;
  };

  VirtualLoop& world_;
  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace ttt
