#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "base/event_loop.hpp"
#include "base/prefetch.hpp"
#include "hub/address_limits.hpp"
#include "hub/telemetry.hpp"
#include "protocol/encode.hpp"

namespace ttt {

class LoadedRoom;

/// The network's end of a connection. None of these may call back into the hub before returning.
class Peer {
 public:
  virtual ~Peer() = default;

  /// Sends the two parts as one message, without waiting.
  virtual void send(std::string_view head, std::string_view tail) = 0;
  /// The request is fully answered. The hub is given one at a time, which keeps replies in order.
  virtual void read_next() = 0;
  virtual void close(Disconnect cause) = 0;
};

/// The hub's end of a connection. A request under way keeps it alive after its peer has gone.
class Session {
 public:
  Session(Peer& peer, const Address& from, const EventLoop& loop, Telemetry& telemetry)
      : address(from), peer_(&peer), loop_(loop), telemetry_(telemetry) {}

  [[nodiscard]] bool is_open() const { return peer_ != nullptr; }
  void forget_peer() { peer_ = nullptr; }

  void send(std::string_view head, std::string_view tail = {}) {
    if (is_open()) peer_->send(head, tail);
  }

  void close(Disconnect cause) {
    if (is_open()) peer_->close(cause);
  }

  void finish_request() {
    telemetry_.request_took(loop_.now() - request_arrived);
    if (is_open()) peer_->read_next();
  }

  void reply(std::string_view message) {
    send(message);
    finish_request();
  }

  void refuse(const Error& error) {
    if (is_open()) telemetry_.error_sent(error.code);
    reply(encode_error(request_id, error));
  }

  Address address;
  RequestId request_id;
  SteadyTime request_arrived;
  int invalid_in_a_row = 0;
  /// What serving this connection touches. Set by the peer.
  Footprint footprint;

  // Kept by the room's audience.
  LoadedRoom* room = nullptr;
  Role role = Role::spectator;
  std::size_t place = 0;

 private:
  Peer* peer_;
  const EventLoop& loop_;
  Telemetry& telemetry_;
};

using SessionPtr = std::shared_ptr<Session>;

}  // namespace ttt
