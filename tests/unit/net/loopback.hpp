#pragma once

#include <deque>
#include <string>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/write.hpp>

#include "net/channel.hpp"
#include "simulation/virtual_loop.hpp"
#include "unit/catch.hpp"

namespace ttt {

namespace asio = boost::asio;
using asio::ip::tcp;

/// The client's end of a connection. It reads only when asked to, and its kernel holds little for it.
struct Caller {
  void say(std::string_view text) { asio::write(socket, asio::buffer(text)); }

  /// Reads what has come, up to `most` bytes, and gives all that it has read so far.
  const std::string& listen(std::size_t most = 65'536) {
    std::string piece(most, '\0');
    boost::system::error_code error;
    socket.non_blocking(true);
    piece.resize(socket.read_some(asio::buffer(piece), error));
    socket.non_blocking(false);
    has_ended = has_ended || (error && error != asio::error::would_block);
    return heard += piece;
  }

  [[nodiscard]] bool is_hung_up_on() {
    listen();
    return has_ended;
  }

  tcp::socket socket;
  std::string heard{};
  bool has_ended = false;
};

/// Real sockets on loopback, in virtual time.
struct Loopback {
  /// Gives the server's end. The client's is `callers.back()`.
  std::shared_ptr<Channel> connect() {
    tcp::socket& socket = callers.emplace_back(tcp::socket(context)).socket;
    socket.open(tcp::v4());
    socket.set_option(tcp::socket::receive_buffer_size(16'384));
    socket.set_option(tcp::no_delay(true));
    socket.connect(acceptor.local_endpoint());
    return std::make_shared<Channel>(acceptor.accept(context), loop);
  }

  /// Runs all that is ready, with no time passing.
  void settle() {
    do {
      loop.run_for(Millis::zero());
    } while (context.poll() > 0);
  }

  /// Lets virtual time pass, in steps that are short enough for sockets to be served on the way.
  void pass(Millis time, Millis step = Millis(50)) {
    for (settle(); time > Millis::zero(); time -= step) {
      loop.run_for(std::min(time, step));
      settle();
    }
  }

  /// No virtual time passes: this only waits for the kernel.
  template <class Condition>
  void run_until(Condition done) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    for (settle(); !done(); settle()) {
      if (std::chrono::steady_clock::now() > deadline) FAIL("it never happened");
    }
  }

  asio::io_context context;
  asio::executor_work_guard<Executor> never_out_of_work{context.get_executor()};
  VirtualLoop loop;
  tcp::acceptor acceptor{context, {asio::ip::address_v4::loopback(), 0}};
  std::deque<Caller> callers;
};

}  // namespace ttt
