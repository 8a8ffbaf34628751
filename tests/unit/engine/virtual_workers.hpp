#pragma once

#include <utility>

#include "base/workers.hpp"
#include "simulation/virtual_loop.hpp"

namespace ttt {

/// Workers with no threads. Each task takes `task_time` of virtual time, and is carried out at the end of it.
class VirtualWorkers final : public Workers {
 public:
  VirtualWorkers(VirtualLoop& loop, std::size_t count) : loop_(loop), count_(count) {}

  [[nodiscard]] std::size_t count() const override { return count_; }

  void run(std::function<void()> work, std::function<void()> done) override {
    loop_.after(task_time, [work = std::move(work), done = std::move(done)] {
      work();
      done();
    });
  }

  Millis task_time{100};

 private:
  VirtualLoop& loop_;
  std::size_t count_;
};

}  // namespace ttt
