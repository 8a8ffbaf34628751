#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

namespace ttt::sqlite {

/// A thread that does one task at a time, so that the event loop never waits for the disk.
class Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  ~Worker() {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
    }
    woken_.notify_one();
    thread_.join();
  }

  /// The task before must have begun.
  void start(std::function<void()> task) {
    {
      const std::scoped_lock lock(mutex_);
      task_ = std::move(task);
    }
    woken_.notify_one();
  }

 private:
  std::function<void()> next_task() {
    std::unique_lock lock(mutex_);
    woken_.wait(lock, [this] { return task_ || stopping_; });
    return std::exchange(task_, nullptr);
  }

  std::mutex mutex_;
  std::condition_variable woken_;
  std::function<void()> task_;
  bool stopping_ = false;
  std::thread thread_{[this] {
    while (const auto task = next_task()) task();
  }};
};

}  // namespace ttt::sqlite
