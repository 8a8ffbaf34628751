#pragma once

#include <cstdint>

namespace ttt {

/// Random numbers for searches, where they must be quick and the same on every machine. It is a
/// linear congruential generator with Knuth's constants, of which only the good, high bits are used.
class FastRandom {
 public:
  explicit FastRandom(std::uint64_t seed) : state_(seed * multiplier + increment) {}

  /// A number from 0 to `bound` - 1.
  [[nodiscard]] unsigned below(unsigned bound) {
    state_ = state_ * multiplier + increment;
    return static_cast<unsigned>(((state_ >> 32U) * bound) >> 32U);
  }

  /// A number from 0 up to 1.
  [[nodiscard]] float fraction() {
    constexpr unsigned steps = 1U << 16U;
    return static_cast<float>(below(steps)) / steps;
  }

 private:
  static constexpr std::uint64_t multiplier = 6'364'136'223'846'793'005;
  static constexpr std::uint64_t increment = 1'442'695'040'888'963'407;

  std::uint64_t state_;
};

}  // namespace ttt
