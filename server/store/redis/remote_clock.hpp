#pragma once

#include <algorithm>
#include <chrono>

#include "base/time.hpp"

namespace ttt::redis {

/// Redis's time, read from the local monotonic clock. Redis takes each reading somewhere between
/// `sent` and `received`, which bounds the offset between the two clocks from both sides.
class RemoteClock {
 public:
  /// The earliest that it can be in Redis, so that no flag falls early.
  [[nodiscard]] Instant at(SteadyTime local) const { return Instant(since_epoch(local) + least_); }

  void reset(Instant reading, SteadyTime sent, SteadyTime received) {
    least_ = reading.time_since_epoch() - since_epoch(received);
    most_ = reading.time_since_epoch() - since_epoch(sent);
  }

  /// Narrows the bounds and follows drift. False, changing nothing, if Redis's clock was stepped.
  [[nodiscard]] bool follow(Instant reading, SteadyTime sent, SteadyTime received) {
    RemoteClock latest;
    latest.reset(reading, sent, received);
    if (latest.least_ > most_ + tolerance || latest.most_ < least_ - tolerance) return false;
    least_ = std::clamp(least_, latest.least_, latest.most_);
    most_ = std::clamp(most_, latest.least_, latest.most_);
    return true;
  }

 private:
  static constexpr Millis tolerance{100};

  static Millis since_epoch(SteadyTime local) { return std::chrono::floor<Millis>(local.time_since_epoch()); }

  Millis least_{};
  Millis most_{};
};

}  // namespace ttt::redis
