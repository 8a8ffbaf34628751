#pragma once

#include <string>

#include <boost/asio/ip/address.hpp>

#include "base/address.hpp"

namespace ttt {

/// An address as a firewall rule would name it: "192.0.2.1", or "2001:db8::/64".
[[nodiscard]] inline std::string address_text(const Address& address) {
  namespace ip = boost::asio::ip;
  const ip::address_v6 as_ipv6(address);
  return as_ipv6.is_v4_mapped() ? ip::make_address_v4(ip::v4_mapped, as_ipv6).to_string() : as_ipv6.to_string() + "/64";
}

}  // namespace ttt
