#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "room/room.hpp"

namespace ttt {

/// The source of codes, tokens and coin tosses. Simulations supply a seeded one.
class Random {
 public:
  virtual ~Random() = default;
  virtual void fill(std::span<std::uint8_t> bytes) = 0;

  [[nodiscard]] std::string room_code();
  /// 128 bits, as 22 characters of base64url.
  [[nodiscard]] std::string token();
  [[nodiscard]] std::uint32_t number();
  [[nodiscard]] Mark mark() { return number() % 2 == 0 ? Mark::x : Mark::o; }
};

class SystemRandom final : public Random {
 public:
  SystemRandom();
  void fill(std::span<std::uint8_t> bytes) override;
};

/// A token is as random as a key, so a fast unsalted hash is enough.
[[nodiscard]] TokenHash hash_token(std::string_view token);

}  // namespace ttt
