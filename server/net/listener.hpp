#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/asio_loop.hpp"
#include "net/channel.hpp"
#include "net/site.hpp"

namespace ttt {

/// The server's one port.
class Listener {
 public:
  /// Throws a std::runtime_error that names the address if it cannot be had.
  Listener(AsioLoop& loop, const NetOptions& options);

  [[nodiscard]] std::uint16_t port() const { return acceptor_.local_endpoint().port(); }

  void serve(Site& site);
  /// Stops accepting and closes every WebSocket. `done` follows once they have closed, which takes a second at most.
  void shut_down(std::function<void()> done);

 private:
  void await_clients();
  void accept_clients();
  void on_accept_failure(boost::system::error_code error);

  AsioLoop& loop_;
  Site* site_ = nullptr;
  boost::asio::basic_socket_acceptor<boost::asio::ip::tcp, Executor> acceptor_;
  std::unique_ptr<Timer> timer_;
  SteadyTime next_warning_;
};

}  // namespace ttt
