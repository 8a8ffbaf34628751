#pragma once

#include <random>

#include "base/time.hpp"
#include "hub/secrets.hpp"

namespace ttt {

/// The one source of chance in a simulation, so that a seed replays it exactly.
class Dice final : public Random {
 public:
  explicit Dice(unsigned seed) : generator_(seed) {}

  void fill(std::span<std::uint8_t> bytes) override {
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(generator_());
  }

  std::size_t below(std::size_t limit) { return generator_() % limit; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  Millis up_to(Millis most) { return Millis(below(static_cast<std::size_t>(most.count()) + 1)); }

  template <class Items>
  auto& pick(Items& items) {
    return items[below(items.size())];
  }

 private:
  std::mt19937 generator_;
};

}  // namespace ttt
