#pragma once

#include <algorithm>
#include <chrono>

#include "base/time.hpp"

namespace ttt {

struct Rate {
  int per_second;
  int burst;

  [[nodiscard]] constexpr std::chrono::nanoseconds interval() const {
    return std::chrono::nanoseconds(std::chrono::seconds(1)) / per_second;
  }
};

/// A token bucket kept as one number: the time at which it will be full again.
class TokenBucket {
 public:
  /// How long until a token is available; zero if one is now.
  [[nodiscard]] Millis wait(Rate rate, SteadyTime now) const {
    const auto available_at = full_at_ - rate.interval() * (rate.burst - 1);
    return available_at <= now ? Millis::zero() : std::chrono::ceil<Millis>(available_at - now);
  }

  void take(Rate rate, SteadyTime now) { full_at_ = std::max(full_at_, now) + rate.interval(); }

 private:
  SteadyTime full_at_;
};

}  // namespace ttt
