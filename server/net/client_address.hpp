#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "hub/address_limits.hpp"

namespace ttt {

/// IPv6, or IPv4 mapped into it.
using IpAddress = std::array<std::uint8_t, 16>;

[[nodiscard]] std::optional<IpAddress> parse_ip(std::string_view text);

struct Network {
  IpAddress base{};
  unsigned prefix_bits = 0;

  /// Reads "10.0.0.0/8" or "fd00::/8", or one address.
  [[nodiscard]] static std::optional<Network> parse(std::string_view text);
  [[nodiscard]] bool contains(const IpAddress& address) const;
};

/// Whom to count a request against. `forwarded_for` is read from the right, for as long as each
/// hop is a trusted proxy: everything further left was written by the client.
[[nodiscard]] Address client_address(IpAddress peer, std::string_view forwarded_for, std::span<const Network> trusted);

}  // namespace ttt
