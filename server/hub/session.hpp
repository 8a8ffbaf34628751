#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "base/address.hpp"
#include "base/event_loop.hpp"
#include "hub/telemetry.hpp"
#include "protocol/encode.hpp"

namespace ttt {

class LoadedRoom;

/// The network's end of a connection. None of these may call back into the hub before returning.
class Peer {
 public:
  virtual ~Peer() = default;

  /// Takes the whole message, without waiting.
  virtual void send(std::string_view message) = 0;
  /// Whether earlier messages are still unsent. The hub then holds pushes back until `Hub::caught_up`.
  [[nodiscard]] virtual bool is_behind() const = 0;
  /// The request is fully answered. The hub is given one at a time, which keeps replies in order.
  virtual void read_next() = 0;
  /// When input reached the server that now waits only for the server: for a turn, or for an earlier answer.
  [[nodiscard]] virtual std::optional<SteadyTime> unserved_since() const = 0;
  /// A seeker who falls silent must be dropped soon, or a stranger is paired with nobody.
  virtual void set_seeking(bool seeking) = 0;
  virtual void close(Disconnect cause) = 0;
};

/// The hub's end of a connection. A request under way keeps it alive after its peer has gone.
class Session {
 public:
  /// Where a session is. The room's audience fills this in.
  struct Place {
    LoadedRoom* room = nullptr;
    Variant variant = default_variant;
    Role role = Role::spectator;
    std::list<Session*>::iterator in_audience{};
    /// How many of the room's changes had been announced when this session was last sent a state.
    std::uint64_t changes_seen = 0;
  };

  Session(Peer& peer, const Address& from, EventLoop& loop, Telemetry& telemetry)
      : address(from), peer_(&peer), loop_(loop), telemetry_(telemetry) {}

  [[nodiscard]] bool is_open() const { return peer_ != nullptr; }

  void forget_peer() {
    peer_ = nullptr;
    end_hold();
  }

  /// The request under way is to wait for something that its sender can make slow. So that this cannot hold up their
  /// flag, whatever they send meanwhile counts as coming when it has been answered.
  void wait_on_own_time() { waits_on_own_time_ = true; }

  /// Keeps the request under way waiting for its address's rate. `go_on` follows, at once if the peer goes.
  void hold(Millis wait, std::function<void()> go_on) {
    if (!is_open()) return go_on();
    wait_on_own_time();
    if (!hold_timer_) hold_timer_ = loop_.make_timer([this] { end_hold(); });
    hold_timer_->set(wait);
    after_hold_ = std::move(go_on);
  }

  /// When input that reached the server at `time` counts as having come.
  [[nodiscard]] SteadyTime arrival_of(SteadyTime time) const { return std::max(time, own_time_ended_); }

  [[nodiscard]] bool can_take_a_push() const { return is_open() && !peer_->is_behind(); }

  [[nodiscard]] std::optional<SteadyTime> unserved_since() const {
    const auto since = is_open() && !waits_on_own_time_ ? peer_->unserved_since() : std::nullopt;
    return since ? std::optional(arrival_of(*since)) : std::nullopt;
  }

  void send(std::string_view message) {
    if (is_open()) peer_->send(message);
  }

  void set_seeking(bool seeking) {
    if (is_open()) peer_->set_seeking(seeking);
  }

  void close(Disconnect cause) {
    if (is_open()) peer_->close(cause);
  }

  void finish_request() {
    const SteadyTime now = loop_.now();
    if (std::exchange(waits_on_own_time_, false)) own_time_ended_ = now;
    telemetry_.request_took(now - request_arrived);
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
  Place place;

 private:
  void end_hold() {
    if (after_hold_) std::exchange(after_hold_, nullptr)();
  }

  Peer* peer_;
  EventLoop& loop_;
  Telemetry& telemetry_;
  /// Made at the first `hold`, which most sessions never see.
  std::unique_ptr<Timer> hold_timer_;
  std::function<void()> after_hold_;
  bool waits_on_own_time_ = false;
  SteadyTime own_time_ended_;
};

using SessionPtr = std::shared_ptr<Session>;

}  // namespace ttt
