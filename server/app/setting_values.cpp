#include "app/setting_values.hpp"

#include <charconv>

#include <boost/url/parse.hpp>

#include "net/admission.hpp"

namespace ttt::setting_values {
namespace {

/// Thirty years in seconds, and more of anything than one server can hold.
constexpr std::uint64_t largest = 1'000'000'000;

std::optional<std::uint64_t> read_digits(std::string_view text) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<RedisAddress> read_redis_url(std::string_view text) {
  const auto url = boost::urls::parse_uri(text);
  if (!url || url->encoded_host().empty() || url->has_query() || url->has_fragment()) return std::nullopt;
  const std::string path = url->path();
  const auto database = path.size() > 1 ? read_digits(path.substr(1)) : 0;
  if (!database || *database > largest || (url->has_port() && url->port_number() == 0)) return std::nullopt;
  RedisAddress address{.host = url->host_address(), .database = static_cast<unsigned>(*database)};
  if (url->has_port()) address.port = url->port_number();
  // As redis-cli does, take a lone word before the @ for the password.
  address.user = url->has_password() ? url->user() : "";
  address.password = url->has_password() ? url->password() : url->user();
  return address;
}

}  // namespace

std::uint64_t whole_number(std::string_view text, std::uint64_t least, std::uint64_t most) {
  const auto value = read_digits(text);
  if (value && *value >= least && *value <= most) return *value;
  throw BadValue(fmt::format("a whole number from {} to {}", least, most), text);
}

Millis seconds(std::string_view text, std::uint64_t least) {
  return std::chrono::seconds(whole_number(text, least, largest));
}

std::size_t count(std::string_view text) { return whole_number(text, 1, largest); }

bool on_or_off(std::string_view text) {
  if (text == "1" || equal_ignoring_case(text, "true")) return true;
  if (text == "0" || equal_ignoring_case(text, "false")) return false;
  throw BadValue("1, true, 0 or false", text);
}

Network network(std::string_view text) {
  if (const auto parsed = Network::parse(text)) return *parsed;
  throw BadValue("an address or a CIDR range such as 10.0.0.0/8", text);
}

std::string origin(std::string_view text) {
  if (auto normal = normal_origin(text)) return std::move(*normal);
  throw BadValue("a URL such as https://games.example", text);
}

StoreChoice store(std::string_view text) {
  constexpr std::string_view sqlite_prefix = "sqlite:";
  constexpr std::string_view forms = "sqlite:FILE, memory or redis://[user:password@]host:port[/db]";
  if (text == "memory") return InMemory{};
  if (text.starts_with(sqlite_prefix) && text != sqlite_prefix) {
    return SqliteFile{std::string(text.substr(sqlite_prefix.size()))};
  }
  if (auto address = text.starts_with("redis://") ? read_redis_url(text) : std::nullopt) return std::move(*address);
  if (text.find_first_of("@?") == std::string_view::npos) throw BadValue(forms, text);
  throw BadValue(fmt::format("must be {}, with any punctuation in a password percent-encoded", forms));
}

}  // namespace ttt::setting_values
