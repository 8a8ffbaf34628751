#include "net/client_address.hpp"

#include <algorithm>
#include <string>

#include <boost/asio/ip/network_v4.hpp>

#include "protocol/text.hpp"

namespace ttt {
namespace {

namespace ip = boost::asio::ip;

constexpr unsigned short ipv6_bits = 128;
constexpr unsigned short bits_before_mapped_ipv4 = 96;
/// One IPv6 subscriber has a whole /64 to choose from.
constexpr unsigned short subscriber_bits = 64;

Address first_bits(const IpAddress& address, unsigned short bits) {
  return ip::network_v6(address, bits).network().to_bytes();
}

/// Some proxies write "1.2.3.4:5678" or "[::1]:5678".
std::string_view without_port(std::string_view hop) {
  if (hop.starts_with('[')) return hop.substr(1, hop.find(']') - 1);
  return std::ranges::count(hop, ':') == 1 ? hop.substr(0, hop.find(':')) : hop;
}

}  // namespace

IpAddress mapped_ip(const ip::address& address) {
  return address.is_v4() ? ip::make_address_v6(ip::v4_mapped, address.to_v4()) : address.to_v6();
}

std::optional<IpAddress> parse_ip(std::string_view text) {
  boost::system::error_code error;
  const ip::address address = ip::make_address(std::string(text), error);
  return error ? std::nullopt : std::optional(mapped_ip(address));
}

std::optional<Network> Network::parse(std::string_view text) {
  if (const auto address = parse_ip(text)) return Network{{*address, ipv6_bits}};
  boost::system::error_code not_ipv6;
  if (const auto range = ip::make_network_v6(std::string(text), not_ipv6); !not_ipv6) return Network{range};
  boost::system::error_code not_ipv4;
  const auto range = ip::make_network_v4(std::string(text), not_ipv4);
  if (not_ipv4) return std::nullopt;
  return Network{
      {mapped_ip(range.address()), static_cast<unsigned short>(bits_before_mapped_ipv4 + range.prefix_length())}};
}

bool is_within(const IpAddress& address, std::span<const Network> networks) {
  return std::ranges::any_of(networks, [&](const Network& network) {
    return first_bits(address, network.range.prefix_length()) == network.range.network().to_bytes();
  });
}

Address client_address(IpAddress peer, std::string_view forwarded_for, std::span<const Network> trusted) {
  while (!forwarded_for.empty() && is_within(peer, trusted)) {
    const auto comma = forwarded_for.rfind(',');
    const bool is_leftmost = comma == std::string_view::npos;
    const auto hop = parse_ip(without_port(trimmed(forwarded_for.substr(is_leftmost ? 0 : comma + 1))));
    if (!hop) break;
    peer = *hop;
    forwarded_for = forwarded_for.substr(0, is_leftmost ? 0 : comma);
  }
  return first_bits(peer, peer.is_v4_mapped() ? ipv6_bits : subscriber_bits);
}

}  // namespace ttt
