#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "store/store.hpp"

namespace ttt {

class AsioLoop;

struct RedisAddress {
  std::string host;
  std::uint16_t port = 6379;
  std::string user{};
  std::string password{};
  unsigned database = 0;
  /// Whether to use TLS, and check the certificate against the system's roots or SSL_CERT_FILE.
  bool tls = false;

  /// Without the credentials, so that it may be logged.
  [[nodiscard]] std::string describe() const {
    return (tls ? "rediss://" : "redis://") + host + ":" + std::to_string(port) + "/" + std::to_string(database);
  }
};

/// A store that any number of servers share. It runs `loop` until Redis has answered, and throws a
/// StoreError if it does not. Later failures it rides out by itself. `newest_format` is the highest record
/// format that this node reads, which the others learn through `Roster::common_format`.
[[nodiscard]] std::unique_ptr<Store> open_redis_store(AsioLoop& loop, const RedisAddress& address, Holdings limits,
                                                      std::uint8_t newest_format);

}  // namespace ttt
