#pragma once

#include <array>
#include <deque>
#include <string>

#include <boost/asio/write.hpp>

#include "net/channel.hpp"
#include "simulation/virtual_loop.hpp"
#include "unit/catch.hpp"

namespace ttt {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

/// A channel that reads for as long as it can, and the socket at its other end.
struct Pair {
  void keep_reading() {
    channel->read(asio::buffer(input), [this](error_code error, std::size_t size) {
      heard.append(input.data(), size);
      error ? void(ending = error) : keep_reading();
    });
  }

  void say(std::string_view text) { asio::write(client, asio::buffer(text)); }

  /// All that the client has been sent so far.
  const std::string& client_heard() {
    std::string piece(client.available(), '\0');
    if (!piece.empty()) piece.resize(client.read_some(asio::buffer(piece)));
    return sent += piece;
  }

  tcp::socket client;
  std::shared_ptr<Channel> channel{};
  std::array<char, 8> input{};
  std::string heard{};
  std::string sent{};
  error_code ending{};
};

/// Real sockets on loopback, in virtual time.
struct Loopback {
  Pair& connect() {
    Pair& pair = pairs.emplace_back(tcp::socket(context));
    pair.client.open(tcp::v4());
    pair.client.set_option(tcp::socket::receive_buffer_size(16'384));
    pair.client.set_option(tcp::no_delay(true));
    pair.client.connect(acceptor.local_endpoint());
    pair.channel = std::make_shared<Channel>(acceptor.accept(context), *poller, send_queue, loop);
    return pair;
  }

  void turn() {
    context.poll();
    loop.run_for(Millis::zero());
  }

  /// Enough turns for any chain of handlers that waits for nothing.
  void settle() {
    for (int count = 0; count < 20; ++count) turn();
  }

  template <class Condition>
  void run_until(Condition done) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    for (; !done(); turn()) {
      if (std::chrono::steady_clock::now() > deadline) FAIL("it never happened");
    }
  }

  /// Writes until the kernel takes no more and the channel is backed up. Gives what was written.
  std::string back_up(Pair& pair) {
    std::string written;
    for (int number = 0; !pair.channel->is_backed_up(); ++number) {
      const std::string line = std::to_string(number) + std::string(500, '.');
      pair.channel->write(line);
      written += line;
      turn();
    }
    return written;
  }

  asio::io_context context;
  VirtualLoop loop;
  tcp::acceptor acceptor{context, {asio::ip::address_v4::loopback(), 0}};
  SendQueue send_queue{loop};
  std::deque<Pair> pairs;
  std::optional<Poller> poller{context.get_executor()};
};

}  // namespace ttt
