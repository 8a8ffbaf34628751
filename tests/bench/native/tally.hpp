#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstddef>

namespace bench {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// A histogram from a microsecond to several minutes, which rounds up by at most 1%.
class Latencies {
 public:
  void add(Clock::duration latency) {
    const double microseconds = std::max(1.0, std::chrono::duration<double, std::micro>(latency).count());
    const auto bucket = static_cast<std::size_t>(std::ceil(std::log(microseconds) / std::log(growth)));
    ++counts_.at(std::min(bucket, counts_.size() - 1));
    ++total_;
  }

  /// The latency that `share` of all did not exceed.
  [[nodiscard]] double quantile_ms(double share) const {
    const auto wanted = static_cast<std::size_t>(std::ceil(share * static_cast<double>(total_)));
    std::size_t bucket = 0;
    for (auto seen = counts_.front(); seen < wanted; seen += counts_.at(bucket)) ++bucket;
    return std::pow(growth, bucket) / 1000;
  }

 private:
  static constexpr double growth = 1.01;
  std::array<std::size_t, 2000> counts_{};
  std::size_t total_ = 0;
};

/// What happened in one round.
struct Tally {
  /// Moves that everyone in their room has seen.
  std::size_t moves = 0;
  /// Moves and wishes for a rematch.
  std::size_t requests = 0;
  std::size_t states = 0;
  std::size_t state_bytes = 0;
  std::size_t rooms_opened = 0;
  Latencies latencies;
  Seconds elapsed{};
  /// The part of `elapsed` in which the generator had something to read.
  Seconds working{};
};

}  // namespace bench
