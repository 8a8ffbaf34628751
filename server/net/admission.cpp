#include "net/admission.hpp"

#include <algorithm>

#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>

namespace ttt {
namespace {

/// `pattern` is an origin, or one such as "https://*.example.com", which stands for every subdomain.
bool origin_matches(std::string_view origin, std::string_view pattern) {
  const auto star = pattern.find('*');
  if (star == std::string_view::npos) return origin == pattern;
  return origin.size() >= pattern.size() && origin.starts_with(pattern.substr(0, star)) &&
         origin.ends_with(pattern.substr(star + 1));
}

}  // namespace

std::optional<std::string> normal_origin(std::string_view url) {
  const auto parsed = boost::urls::parse_uri(url);
  if (!parsed || parsed->encoded_host().empty()) return std::nullopt;
  // Boost 1.81 takes the star of "https://a:*" for a path.
  if (!parsed->encoded_path().empty() && !parsed->is_path_absolute()) return std::nullopt;
  boost::urls::url origin(*parsed);
  origin.normalize_scheme().normalize_authority().remove_userinfo();
  const std::string host = origin.host();
  const std::string_view domain = std::string_view(host).substr(host.starts_with("*.") ? 2 : 0);
  if (domain.empty() || domain.find('*') != std::string_view::npos) return std::nullopt;
  const bool is_default_port = (origin.scheme_id() == boost::urls::scheme::http && origin.port_number() == 80) ||
                               (origin.scheme_id() == boost::urls::scheme::https && origin.port_number() == 443);
  if (is_default_port) origin.remove_port();
  return std::string(origin.encoded_origin());
}

std::optional<Refusal> Admission::admit(const Address& address, std::string_view origin, std::string_view host) {
  if (!allows_origin(origin, host)) return Refusal::origin;
  if (open_ >= options_.max_connections) return Refusal::max_connections;
  std::size_t& from_address = open_by_address_[address];
  if (options_.rate_limits && from_address >= options_.max_connections_per_address) {
    return Refusal::max_connections_per_address;
  }
  ++from_address;
  ++open_;
  return std::nullopt;
}

void Admission::release(const Address& address) {
  --open_;
  if (--open_by_address_[address] == 0) open_by_address_.erase(address);
}

bool Admission::allows_origin(std::string_view origin, std::string_view host) const {
  if (options_.allowed_origins.empty() || origin.empty()) return true;
  const auto normal = normal_origin(origin);
  if (!normal) return false;
  // The scheme is the origin's own, since a proxy in front may have removed TLS.
  const auto own_page = normal_origin(normal->substr(0, normal->find(':')) + "://" + std::string(host));
  return normal == own_page || std::ranges::any_of(options_.allowed_origins, [&](const std::string& pattern) {
           return origin_matches(*normal, pattern);
         });
}

}  // namespace ttt
