#include "app/host.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <sys/resource.h>

#include <algorithm>
#include <vector>

#include <boost/asio/ip/address_v4.hpp>

namespace ttt {
namespace {

/// These are kept back from WebSockets, for the store, the logs, health checks and handshakes.
constexpr rlim_t reserved_descriptors = 64;
/// The hard limit may be "unlimited", which the kernel refuses as a soft limit.
constexpr rlim_t most_descriptors = 1'048'576;

/// The IPv4 addresses by which other machines can reach this one. Asio has no call that lists interfaces.
std::vector<std::string> network_addresses() {
  std::vector<std::string> addresses;
  ifaddrs* interfaces = nullptr;
  if (getifaddrs(&interfaces) != 0) return addresses;
  for (const ifaddrs* entry = interfaces; entry != nullptr; entry = entry->ifa_next) {
    const bool is_reachable = (entry->ifa_flags & IFF_RUNNING) != 0 && (entry->ifa_flags & IFF_LOOPBACK) == 0;
    if (!is_reachable || entry->ifa_addr == nullptr || entry->ifa_addr->sa_family != AF_INET) continue;
    const in_addr& address = reinterpret_cast<const sockaddr_in*>(entry->ifa_addr)->sin_addr;
    addresses.push_back(boost::asio::ip::make_address_v4(ntohl(address.s_addr)).to_string());
  }
  freeifaddrs(interfaces);
  return addresses;
}

}  // namespace

std::size_t raise_connection_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{std::max(limit.rlim_cur, std::min(limit.rlim_max, most_descriptors)), limit.rlim_max};
  if (setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  return limit.rlim_cur - std::min(reserved_descriptors, limit.rlim_cur / 2);
}

std::string describe_addresses(const std::string& host, std::uint16_t port) {
  const bool is_ipv6 = host.find(':') != std::string::npos;
  const std::string shown = host.empty() ? "0.0.0.0" : is_ipv6 ? "[" + host + "]" : host;
  std::string lines = fmt::format("listening on http://{}:{}\n", shown, port);
  if (shown != "0.0.0.0" && shown != "[::]") return lines;
  lines += fmt::format("  on this machine: http://localhost:{}\n", port);
  for (const std::string& address : network_addresses()) {
    lines += fmt::format("  on your network: http://{}:{}\n", address, port);
  }
  return lines;
}

}  // namespace ttt
