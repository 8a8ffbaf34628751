#include "net/client_address.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <charconv>
#include <string>

#include "protocol/text.hpp"

namespace ttt {
namespace {

constexpr unsigned ipv4_offset_bits = 96;
constexpr Network all_ipv4{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF}, ipv4_offset_bits};

IpAddress masked(IpAddress address, unsigned bits) {
  for (std::uint8_t& byte : address) {
    const unsigned kept = std::min(bits, 8U);
    byte = static_cast<std::uint8_t>(byte & (0xFF00U >> kept));
    bits -= kept;
  }
  return address;
}

/// Some proxies write "1.2.3.4:5678" or "[::1]:5678".
std::string_view without_port(std::string_view hop) {
  if (hop.starts_with('[')) return hop.substr(1, hop.find(']') - 1);
  return std::ranges::count(hop, ':') == 1 ? hop.substr(0, hop.find(':')) : hop;
}

}  // namespace

std::optional<IpAddress> parse_ip(std::string_view text) {
  const std::string terminated(text);
  IpAddress address = all_ipv4.base;
  if (inet_pton(AF_INET, terminated.c_str(), &address[ipv4_offset_bits / 8]) == 1) return address;
  if (inet_pton(AF_INET6, terminated.c_str(), address.data()) == 1) return address;
  return std::nullopt;
}

std::optional<Network> Network::parse(std::string_view text) {
  const auto slash = text.find('/');
  const auto base = parse_ip(text.substr(0, slash));
  if (!base) return std::nullopt;
  if (slash == std::string_view::npos) return Network{*base, 128};

  std::uint8_t bits = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data() + slash + 1, last, bits);
  const unsigned prefix_bits = bits + (text.find(':') == std::string_view::npos ? ipv4_offset_bits : 0);
  if (error != std::errc() || end != last || prefix_bits > 128) return std::nullopt;
  return Network{*base, prefix_bits};
}

bool Network::contains(const IpAddress& address) const {
  return masked(address, prefix_bits) == masked(base, prefix_bits);
}

Address client_address(IpAddress peer, std::string_view forwarded_for, std::span<const Network> trusted) {
  const auto is_proxy = [&](const Network& network) { return network.contains(peer); };
  while (!forwarded_for.empty() && std::ranges::any_of(trusted, is_proxy)) {
    const auto comma = forwarded_for.rfind(',');
    const bool is_leftmost = comma == std::string_view::npos;
    const auto hop = parse_ip(without_port(trimmed(forwarded_for.substr(is_leftmost ? 0 : comma + 1))));
    if (!hop) break;
    peer = *hop;
    forwarded_for = forwarded_for.substr(0, is_leftmost ? 0 : comma);
  }
  // One IPv6 subscriber has a whole /64 to choose from.
  return all_ipv4.contains(peer) ? peer : masked(peer, 64);
}

}  // namespace ttt
