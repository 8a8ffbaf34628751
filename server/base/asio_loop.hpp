#pragma once

#include <memory>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/event_loop.hpp"

namespace ttt {

/// The real event loop.
class AsioLoop final : public EventLoop {
 public:
  [[nodiscard]] boost::asio::io_context& context() { return context_; }

  void post(std::function<void()> task) override { boost::asio::post(context_, std::move(task)); }
  [[nodiscard]] SteadyTime now() const override { return std::chrono::steady_clock::now(); }

  [[nodiscard]] std::unique_ptr<Timer> make_timer(std::function<void()> action) override {
    return std::make_unique<AsioTimer>(context_, std::move(action));
  }

 private:
  class AsioTimer final : public Timer {
   public:
    AsioTimer(boost::asio::io_context& context, std::function<void()> action)
        : timer_(context), shared_(std::make_shared<Shared>(Shared{std::move(action)})) {}

    void set(Millis delay) override {
      timer_.expires_after(delay);
      // Asio cannot recall a wait that has already completed, so each one checks that it still counts.
      timer_.async_wait([weak = std::weak_ptr(shared_), setting = ++shared_->setting](boost::system::error_code) {
        const auto shared = weak.lock();
        if (shared && shared->setting == setting) shared->action();
      });
    }

    void cancel() override {
      ++shared_->setting;
      timer_.cancel();
    }

   private:
    struct Shared {
      std::function<void()> action;
      std::uint64_t setting = 0;
    };

    boost::asio::steady_timer timer_;
    std::shared_ptr<Shared> shared_;
  };

  /// Other threads only post to it, so sockets need no locks.
  boost::asio::io_context context_{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE_IO};
};

}  // namespace ttt
