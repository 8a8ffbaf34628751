#pragma once

#include <optional>
#include <span>
#include <string_view>

#include <boost/asio/ip/address.hpp>
#include <boost/asio/ip/network_v6.hpp>

#include "base/address.hpp"

namespace ttt {

/// IPv6, or IPv4 mapped into it, so that an IPv4 client is the same on either kind of socket.
using IpAddress = boost::asio::ip::address_v6;

[[nodiscard]] IpAddress mapped_ip(const boost::asio::ip::address& address);
[[nodiscard]] std::optional<IpAddress> parse_ip(std::string_view text);

struct Network {
  boost::asio::ip::network_v6 range;

  /// Reads "10.0.0.0/8" or "fd00::/8", or one address.
  [[nodiscard]] static std::optional<Network> parse(std::string_view text);
};

[[nodiscard]] bool is_within(const IpAddress& address, std::span<const Network> networks);

/// Whom to count a request against. `forwarded_for` is read from the right, for as long as each
/// hop is a trusted proxy: everything further left was written by the client.
[[nodiscard]] Address client_address(IpAddress peer, std::string_view forwarded_for, std::span<const Network> trusted);

}  // namespace ttt
