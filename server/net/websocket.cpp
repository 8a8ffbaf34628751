#include <array>
#include <optional>
#include <string>
#include <utility>

#include <boost/beast/websocket/stream.hpp>

#include "base/token_bucket.hpp"
#include "net/wire.hpp"

namespace ttt {
namespace {

namespace websocket = beast::websocket;

constexpr std::size_t max_message_bytes = 4096;
constexpr Rate request_rate{500, 1'000};
/// How long a peer has to answer our close frame.
constexpr Millis close_patience{1'000};

websocket::close_reason close_reason_for(Disconnect cause) {
  switch (cause) {
    case Disconnect::invalid_requests:
      return {websocket::close_code::policy_error, "too many invalid requests in a row"};
    case Disconnect::room_lost: return {websocket::close_code::try_again_later, "the waiting room is gone"};
    case Disconnect::seat_crowded: return {websocket::close_code::policy_error, "too many connections to one seat"};
    default: return {websocket::close_code::going_away, "the server is stopping"};
  }
}

Disconnect cause_of(error_code error) {
  if (error == websocket::error::closed) return Disconnect::closed;
  if (error == websocket::error::message_too_big) return Disconnect::message_too_big;
  return error == websocket::condition::protocol_violation ? Disconnect::bad_frame : Disconnect::lost;
}

/// Carries messages between one WebSocket and the hub, within the limits on rate, backlog and silence.
/// The site owns it and Beast's handlers do not: a read and a close can wait for each other for ever.
class WebSocketConnection final : public Connection,
                                  private Peer,
                                  public std::enable_shared_from_this<WebSocketConnection> {
 public:
  WebSocketConnection(Site& site, Wire wire) : site_(site), stream_(std::move(wire)) {}

  void start(const RequestHeader& upgrade, const Address& address) {
    stream_.read_message_max(max_message_bytes);
    stream_.auto_fragment(false);
    stream_.set_option(websocket::stream_base::decorator(
        [](websocket::response_type& response) { response.set(beast::http::field::server, "tictactoe-server"); }));
    error_code error;
    stream_.accept(upgrade, error);
    if (error) {
      site_.admission.release(address);
      return channel().finish();
    }
    stream_.control_callback([this](websocket::frame_type type, beast::string_view) { on_control_frame(type); });
    place_ = site_.websockets.insert(site_.websockets.end(), shared_from_this());
    site_.telemetry.connected();
    session_ = site_.hub.connect(*this, address);
    record_footprint();
    heard_at = site_.loop.now();
    timer_->set(site_.options.idle / 2);
    read();
  }

  void dismiss() override { close(Disconnect::shutdown); }

 private:
  void send(std::string_view head, std::string_view tail) override {
    if (ending_ || !stream_.is_open()) return;
    error_code never_fails;
    // Beast walks one buffer in far less time than it takes over two.
    static thread_local std::string message;
    stream_.write(asio::buffer(message.assign(head).append(tail)), never_fails);
  }

  void read_next() override {
    if (ending_) return;
    if (channel().is_backed_up()) {
      being_served_ = false;
      return channel().when_drained([self = shared_from_this()] { self->read_next(); });
    }
    const Millis wait = site_.options.rate_limits ? pace_.wait(request_rate, site_.loop.now()) : Millis::zero();
    if (wait == Millis::zero()) return read();
    if (!pace_timer_) pace_timer_ = site_.loop.make_timer([this] { read_next(); });
    pace_timer_->set(wait);
  }

  void close(Disconnect cause) override {
    if (ending_) return;
    ending_ = cause;
    // The hub may be in the middle of a broadcast, so it hears of this later.
    site_.loop.post([self = shared_from_this()] { self->leave_hub(); });
    timer_->set(close_patience);
    stream_.async_close(close_reason_for(cause), [weak = weak_from_this()](error_code) {
      if (const auto self = weak.lock()) self->end();
    });
  }

  void read() {
    being_served_ = false;
    stream_.async_read_some(asio::buffer(input_), [weak = weak_from_this()](error_code error, std::size_t size) {
      if (const auto self = weak.lock()) self->on_read(error, size);
    });
  }

  void on_read(error_code error, std::size_t size) {
    if (ending_) return;
    if (error) return drop(channel().overflowed() ? Disconnect::slow_reader : cause_of(error));
    heard_at = site_.loop.now();
    const std::string_view piece(input_.data(), size);
    if (!stream_.is_message_done()) {
      long_message_ += piece;
      return read();
    }
    pace_.take(request_rate, heard_at);
    being_served_ = true;
    if (long_message_.empty()) return site_.hub.receive(session_, piece);
    site_.hub.receive(session_, std::string(std::move(long_message_)).append(piece));
    long_message_.clear();
  }

  void on_control_frame(websocket::frame_type type) {
    heard_at = site_.loop.now();
    // The player has gone now, not when the socket has finished closing.
    if (type == websocket::frame_type::close) site_.loop.post([session = session_] { Hub::disconnect(*session); });
  }

  /// Beast's own timeouts need a read pending, and would take a client that we hold up for a silent one.
  void on_timer() {
    if (ending_) return shared_from_this()->end();
    const SteadyTime now = site_.loop.now();
    const Millis half = site_.options.idle / 2;
    heard_at = being_served_ ? now : std::max(heard_at, channel().last_progress());
    if (now - heard_at < half) return timer_->set(std::chrono::ceil<Millis>(heard_at + half - now));
    if (pinged_at_ > heard_at) return shared_from_this()->drop(Disconnect::idle);
    pinged_at_ = now;
    error_code never_fails;
    if (stream_.is_open()) stream_.ping({}, never_fails);
    timer_->set(half);
  }

  /// Ends it with no close frame, because the peer is gone, or Beast has already sent one.
  void drop(Disconnect cause) {
    ending_ = cause;
    leave_hub();
    end();
  }

  void leave_hub() {
    Hub::disconnect(*session_);
    site_.admission.release(session_->address);
    site_.telemetry.disconnected(ending_.value());
  }

  void end() {
    if (place_ == site_.websockets.end()) return;
    channel().close();
    timer_->cancel();
    site_.websockets.erase(std::exchange(place_, site_.websockets.end()));
  }

  /// Beast's state is private, so these offsets are Boost 1.81's. Wrong ones would only be slower.
  void record_footprint() {
    const Wire* beast_state = &stream_.next_layer();
    const Extent before_read_buffer(beast_state, -24, 720);
    const Extent after_read_buffer(beast_state, 2'160, 256);
    session_->footprint = {Extent::of(*this), Extent::of(*session_), Extent::of(channel()), before_read_buffer,
                           after_read_buffer};
    channel().set_footprint_of_owner(session_->footprint);
  }

  [[nodiscard]] Channel& channel() { return stream_.next_layer().channel(); }

  Site& site_;
  std::optional<Disconnect> ending_;
  /// The wait for the next read is ours, not the client's.
  bool being_served_ = false;
  /// Without deflate, which would cost far more memory than the rest of a connection.
  websocket::stream<Wire, false> stream_;
  SessionPtr session_;
  ConnectionList::iterator place_;
  /// Nearly every request fits. A longer one is collected in `long_message_`.
  std::array<char, 128> input_{};
  std::string long_message_;
  TokenBucket pace_;
  std::unique_ptr<Timer> pace_timer_;
  std::unique_ptr<Timer> timer_ = site_.loop.make_timer([this] { on_timer(); });
  SteadyTime pinged_at_;
};

}  // namespace

void serve_websocket(Site& site, Wire wire, const RequestHeader& upgrade, const Address& address) {
  std::make_shared<WebSocketConnection>(site, std::move(wire))->start(upgrade, address);
}

}  // namespace ttt
