#pragma once

// Beast is slow to compile, so only http.cpp and websocket.cpp include this.

#include <memory>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/core/buffers_prefix.hpp>
#include <boost/beast/core/buffers_range.hpp>
#include <boost/beast/core/role.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>

#include "net/channel.hpp"
#include "net/site.hpp"

namespace ttt {

namespace asio = boost::asio;
namespace beast = boost::beast;
using boost::system::error_code;

/// A Channel as the stream that Beast reads and writes. Every write is whole and done at once,
/// which is what lets blocking calls such as `write` and `ping` run beside an asynchronous read.
class Wire {
 public:
  using executor_type = Executor;

  explicit Wire(std::shared_ptr<Channel> channel) : channel_(std::move(channel)) {}

  [[nodiscard]] Channel& channel() const { return *channel_; }
  [[nodiscard]] Executor get_executor() const { return channel_->executor(); }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    channel_->read(beast::buffers_front(buffers), std::forward<Handler>(handler));
  }

  template <class Buffers>
  std::size_t write_some(const Buffers& buffers) {
    std::size_t size = 0;
    for (const asio::const_buffer buffer : beast::buffers_range_ref(buffers)) {
      channel_->write({static_cast<const char*>(buffer.data()), buffer.size()});
      size += buffer.size();
    }
    return size;
  }

  template <class Buffers>
  std::size_t write_some(const Buffers& buffers, error_code& error) {
    error = {};
    return write_some(buffers);
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    asio::post(get_executor(),
               beast::bind_front_handler(std::forward<Handler>(handler), error_code(), write_some(buffers)));
  }

  // Beast's type checks ask for these. Nothing calls them, so they have no definition.
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers);
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers, error_code& error);

  /// Beast's own teardown reads once and closes, which hides the close code from a client still sending.
  template <class Handler>
  friend void async_teardown(beast::role_type /*role*/, Wire& wire, Handler&& handler) {
    auto shared = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler));
    wire.channel_->finish([shared] { (*shared)(error_code()); });
  }

  friend void beast_close_socket(Wire& wire) { wire.channel_->close(); }

 private:
  std::shared_ptr<Channel> channel_;
};

using RequestHeader = beast::http::request<beast::http::empty_body>;

/// Completes the handshake and serves the WebSocket. `address` has been admitted.
void serve_websocket(Site& site, Wire wire, const RequestHeader& upgrade, const Address& address);

}  // namespace ttt
