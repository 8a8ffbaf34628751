#include "record/envelope.hpp"

#include <sodium.h>

#include <algorithm>
#include <array>

namespace ttt {
namespace {

constexpr std::size_t checksum_size = crypto_shorthash_siphash24_BYTES;

std::string checksum(std::string_view bytes) {
  constexpr std::array<unsigned char, crypto_shorthash_siphash24_KEYBYTES> no_key{};
  std::string sum(checksum_size, '\0');
  crypto_shorthash_siphash24(reinterpret_cast<unsigned char*>(sum.data()),
                             reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), no_key.data());
  return sum;
}

}  // namespace

std::string seal(const Envelope& envelope) {
  std::string body;
  body.reserve(1 + envelope.contents.size() + checksum_size);
  body.append(1, static_cast<char>(envelope.format)).append(envelope.contents);
  body += checksum(body);
  return body;
}

std::string_view checksum_in(std::string_view body) {
  return body.substr(body.size() - std::min(body.size(), checksum_size));
}

std::optional<Envelope> unseal(std::string_view body) {
  if (body.size() <= checksum_size) return std::nullopt;
  const std::string_view covered = body.substr(0, body.size() - checksum_size);
  if (!body.ends_with(checksum(covered))) return std::nullopt;
  return Envelope{format_of(body), covered.substr(1)};
}

}  // namespace ttt
