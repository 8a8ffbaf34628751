#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

namespace ttt::redis {

using Endpoints = boost::asio::ip::tcp::resolver::results_type;

/// Carries bytes to and from Redis, over TCP or TLS. It must outlive the calls that are pending on it.
class Transport {
 public:
  /// Why a call failed, in words for the operator.
  using Failure = std::optional<std::string>;
  using Done = std::function<void(const Failure& failure, std::size_t bytes)>;

  virtual ~Transport() = default;

  virtual void connect(const Endpoints& endpoints, Done done) = 0;
  virtual void read_some(std::span<char> buffer, Done done) = 0;
  virtual void write(std::string_view bytes, Done done) = 0;
  /// Pending calls fail.
  virtual void close() = 0;
};

using TransportFactory = std::function<std::unique_ptr<Transport>()>;

[[nodiscard]] TransportFactory plain_transports(boost::asio::io_context& context);

/// These accept only a certificate for `host` that chains to the system's roots, or to SSL_CERT_FILE.
[[nodiscard]] TransportFactory tls_transports(boost::asio::io_context& context, const std::string& host);

}  // namespace ttt::redis
