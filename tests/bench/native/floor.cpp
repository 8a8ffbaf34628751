// The least that any server could do for the generator's load: one read and two writes a request, on bare epoll.
// It trusts its input, stores nothing, and says only what the generator checks, padded to the size of a real state.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <exception>
#include <iostream>
#include <memory>
#include <vector>

#include "game.hpp"
#include "posix.hpp"
#include "wire.hpp"

namespace bench {
namespace {

struct Table {
  std::vector<std::size_t> players;
  Game game;
  std::size_t game_number = 1;
  std::size_t version = 0;
  bool wished = false;
};

struct Player {
  Descriptor socket;
  bool upgraded = false;
  std::shared_ptr<Table> table;
};

class Floor {
 public:
  explicit Floor(std::size_t state_size) : state_size_(state_size) {
    sockaddr_in address{.sin_family = AF_INET, .sin_port = 0, .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero = {}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    checked(::bind(listener_.number(), generic, size), "bind");
    checked(::listen(listener_.number(), SOMAXCONN), "listen");
    checked(::getsockname(listener_.number(), generic, &size), "getsockname");
    poller_.add(listener_, EPOLLIN, listener_tag);
    std::cout << "listening on http://127.0.0.1:" << ntohs(address.sin_port) << '\n' << std::flush;
  }

  [[noreturn]] void run() {
    for (;;) {
      for (const auto& event : poller_.ready(-1)) {
        if (event.data.u64 == listener_tag) {
          accept();
        } else {
          read(event.data.u64);
        }
      }
    }
  }

 private:
  /// Players are tagged with their descriptor, which is never standard input's.
  static constexpr std::uint64_t listener_tag = 0;

  void accept() {
    Descriptor socket(checked(::accept4(listener_.number(), nullptr, nullptr, SOCK_NONBLOCK), "accept"));
    const auto id = static_cast<std::size_t>(socket.number());
    send_without_delay(socket);
    poller_.add(socket, EPOLLIN, id);
    players_.resize(std::max(players_.size(), id + 1));
    players_[id].socket = std::move(socket);
  }

  /// On loopback each of the generator's small writes arrives whole, and it waits for the answer before the next.
  void read(std::size_t id) {
    auto& player = players_[id];
    const auto size = ::recv(player.socket.number(), input_.data(), input_.size(), 0);
    if (size <= 0) {
      player = {};
    } else if (std::exchange(player.upgraded, true)) {
      std::string_view input(input_.data(), static_cast<std::size_t>(size));
      const auto frame = take_frame(input);
      if (!frame || !input.empty()) throw std::runtime_error("a read was not one frame");
      request_.clear();
      append_masked(request_, frame->payload, frame->mask);
      answer(id);
    } else {
      send_all(player.socket,
               fmt::format("HTTP/1.1 101 OK\r\nSec-WebSocket-Accept: {}{}", handshake_accept, end_of_header));
    }
  }

  void answer(std::size_t id) {
    auto& table = players_[id].table;
    const auto type = field(request_, R"("type":")", '"');
    if (type == "move") {
      table->game.play(static_cast<unsigned>(number(field(request_, R"("cell":)", ','))));
    } else if (type == "new_game") {
      table->wished = !table->wished;
      if (!table->wished) {
        table->game = {};
        ++table->game_number;
      }
    } else {
      table =
          type == "create" ? std::make_shared<Table>() : players_.at(number(field(request_, R"("room":")", '"'))).table;
      table->players.push_back(id);
      const auto joined = fmt::format(R"({{"type":"joined","room":"{}"}})", table->players.front());
      write_frame(frame_, {.type = FrameType::text, .mask = {}, .payload = joined});
      send_all(players_[id].socket, frame_);
    }
    if (table->players.size() > 1) broadcast(*table);
  }

  void broadcast(Table& table) {
    state_.clear();
    fmt::format_to(std::back_inserter(state_),
                   FMT_COMPILE(R"({{"type":"state","version":{},"game":{},"status":"{}","moves":[{}]}})"),
                   ++table.version, table.game_number, table.game.status(), table.game.moves());
    state_.resize(std::max(state_.size(), state_size_), ' ');
    write_frame(frame_, {.type = FrameType::text, .mask = {}, .payload = state_});
    for (const auto id : table.players) send_all(players_[id].socket, frame_);
  }

  std::size_t state_size_;
  Descriptor listener_{checked(::socket(AF_INET, SOCK_STREAM, 0), "socket")};
  Poller poller_;
  std::vector<Player> players_;
  std::array<char, 4096> input_{};
  std::string request_;
  std::string state_;
  std::string frame_;
};

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    const std::span arguments(argv, static_cast<std::size_t>(argc));
    if (arguments.size() != 2) throw std::runtime_error("takes one argument: the size of a state in bytes");
    bench::raise_open_file_limit();
    bench::Floor(bench::number(arguments[1])).run();
  } catch (const std::exception& error) {
    std::cerr << "ttt-floor: " << error.what() << '\n';
    return 1;
  }
}
