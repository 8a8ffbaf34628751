#pragma once

#include <netdb.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "posix.hpp"
#include "wire.hpp"

namespace bench {

/// A `ws://host:port/path`, resolved once.
struct Endpoint {
  explicit Endpoint(std::string_view address_as_url);

  std::string url;
  std::shared_ptr<const addrinfo> address;
  std::string upgrade_request;
};

/// A WebSocket client that never blocks. Whatever it does not expect is an exception, which ends the run.
class Connection {
 public:
  Connection(Poller& poller, const Endpoint& endpoint, std::uint64_t tag)
      : poller_(&poller), endpoint_(&endpoint), tag_(tag) {}

  /// Connects, and sends `first_request` once the server has agreed to the upgrade.
  void open(std::string first_request);
  void close();
  void send(std::string_view request) { send_frame(FrameType::text, request); }

  /// Acts on what the poller reported for this connection's tag.
  void handle(std::uint32_t events, const std::function<void(std::string_view)>& on_message);

 private:
  enum class Stage : std::uint8_t { closed, connecting, upgrading, open };

  void request_upgrade();
  void take_upgrade(std::string_view& input);
  void take_messages(std::string_view& input, const std::function<void(std::string_view)>& on_message);
  void send_frame(FrameType type, std::string_view payload);

  Poller* poller_;
  const Endpoint* endpoint_;
  std::uint64_t tag_;
  Stage stage_ = Stage::closed;
  Descriptor socket_;
  std::string first_request_;
  std::string unfinished_input_;
};

}  // namespace bench
