#include "hub/secrets.hpp"

#include <sodium.h>

#include <array>
#include <bit>
#include <stdexcept>

#include "protocol/text.hpp"

namespace ttt {

std::string Random::room_code() {
  static_assert(256 % room_code_alphabet.size() == 0, "every symbol must be equally likely");
  std::array<std::uint8_t, room_code_length> bytes{};
  fill(bytes);
  std::string code;
  for (const std::uint8_t byte : bytes) code += room_code_alphabet[byte % room_code_alphabet.size()];
  return code;
}

std::string Random::token() {
  constexpr int base64url = sodium_base64_VARIANT_URLSAFE_NO_PADDING;
  std::array<std::uint8_t, 16> bytes{};
  fill(bytes);
  std::array<char, 32> text{};
  return sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(), base64url);
}

std::uint32_t Random::number() {
  std::array<std::uint8_t, sizeof(std::uint32_t)> bytes{};
  fill(bytes);
  return std::bit_cast<std::uint32_t>(bytes);
}

SystemRandom::SystemRandom() {
  if (sodium_init() < 0) throw std::runtime_error("the system's random source cannot be opened");
}

void SystemRandom::fill(std::span<std::uint8_t> bytes) { randombytes_buf(bytes.data(), bytes.size()); }

TokenHash hash_token(std::string_view token) {
  TokenHash hash{};
  crypto_generichash(hash.data(), hash.size(), reinterpret_cast<const unsigned char*>(token.data()), token.size(),
                     nullptr, 0);
  return hash;
}

}  // namespace ttt
