#pragma once

#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <string>

#include <boost/asio/ip/tcp.hpp>

#include "store/redis/redis_store.hpp"

namespace ttt {

/// A real Redis on a free loopback port. REDIS_SERVER names another program, such as Valkey's.
class RedisServer {
 public:
  RedisServer() {
    const std::string command = "echo $$; exec \"${REDIS_SERVER:-redis-server}\" --bind 127.0.0.1 --save '' --port " +
                                std::to_string(address.port);
    output_ = popen(command.c_str(), "r");
    pid_ = std::stoi(next_line());
    while (next_line().find("eady to accept connections") == std::string::npos) {
    }
  }
  RedisServer(const RedisServer&) = delete;
  RedisServer& operator=(const RedisServer&) = delete;
  ~RedisServer() {
    kill(pid_, SIGKILL);
    pclose(output_);
  }

  RedisAddress address{"127.0.0.1", free_port()};

 private:
  static std::uint16_t free_port() {
    boost::asio::io_context context;
    const boost::asio::ip::tcp::acceptor probe(context, {boost::asio::ip::address_v4::loopback(), 0});
    return probe.local_endpoint().port();
  }

  std::string next_line() {
    std::array<char, 512> line{};
    if (std::fgets(line.data(), line.size(), output_) == nullptr) throw std::runtime_error("Redis did not start");
    return line.data();
  }

  std::FILE* output_;
  pid_t pid_;
};

}  // namespace ttt
