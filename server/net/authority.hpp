#pragma once

#include <optional>
#include <string_view>

namespace ttt {

struct Authority {
  std::string_view host;
  /// Empty if none is given.
  std::string_view port;
};

/// Reads "host" or "host:port", as a Host header or an origin has it. Boost.URL would do, but version 1.81
/// takes a name such as 10.0.0.5.example.com for the address at its start.
[[nodiscard]] constexpr std::optional<Authority> read_authority(std::string_view text) {
  constexpr auto npos = std::string_view::npos;
  constexpr std::string_view host_characters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~%!$&'()*+,;=[:]";
  // The colons of an IPv6 address are inside its brackets.
  const auto colon = text.find(':', text.starts_with('[') ? text.find(']') : 0);
  const Authority authority{text.substr(0, colon), colon == npos ? "" : text.substr(colon + 1)};
  if (authority.host.find_first_not_of(host_characters) != npos) return std::nullopt;
  if (authority.port.find_first_not_of("0123456789") != npos) return std::nullopt;
  return authority;
}

}  // namespace ttt
