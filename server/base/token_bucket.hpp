#pragma once

#include <algorithm>
#include <chrono>

#include "base/time.hpp"

namespace ttt {

/// `count` in each `period`, after a burst of `burst`.
struct Rate {
  int count;
  int burst;
  std::chrono::seconds period{1};

  [[nodiscard]] constexpr std::chrono::nanoseconds interval() const { return std::chrono::nanoseconds(period) / count; }
};

/// A token bucket kept as one number: the time at which it will be full again.
class TokenBucket {
 public:
  /// How long until a token is available; zero if one is now.
  [[nodiscard]] Millis wait(Rate rate, SteadyTime now) const {
    const auto available_at = full_at_ - rate.interval() * (rate.burst - 1);
    return available_at <= now ? Millis::zero() : std::chrono::ceil<Millis>(available_at - now);
  }

  /// Taking from an empty bucket puts it in debt, which lengthens the next wait.
  void take(Rate rate, SteadyTime now) { full_at_ = std::max(full_at_, now) + rate.interval(); }
  /// Takes a token, and gives the time until it may be used.
  [[nodiscard]] Millis book(Rate rate, SteadyTime now) {
    const Millis time = wait(rate, now);
    take(rate, now);
    return time;
  }
  void give_back(Rate rate) { full_at_ -= rate.interval(); }

 private:
  SteadyTime full_at_;
};

}  // namespace ttt
