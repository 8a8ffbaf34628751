#pragma once

#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <memory>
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
    pid_ = std::stoi(next_line(output_));
    while (next_line(output_).find("eady to accept connections") == std::string::npos) {
    }
  }
  RedisServer(const RedisServer&) = delete;
  RedisServer& operator=(const RedisServer&) = delete;
  ~RedisServer() {
    kill(pid_, SIGKILL);
    pclose(output_);
  }

  /// The first line that redis-cli prints for `command`.
  [[nodiscard]] std::string cli(const std::string& command) const {
    const std::string call = "redis-cli -h 127.0.0.1 -p " + std::to_string(address.port) + " " + command;
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> output(popen(call.c_str(), "r"), pclose);
    const std::string line = next_line(output.get());
    return line.substr(0, line.find('\n'));
  }

  RedisAddress address{"127.0.0.1", free_port()};

 private:
  static std::uint16_t free_port() {
    boost::asio::io_context context;
    const boost::asio::ip::tcp::acceptor probe(context, {boost::asio::ip::address_v4::loopback(), 0});
    return probe.local_endpoint().port();
  }

  static std::string next_line(std::FILE* output) {
    std::array<char, 512> line{};
    if (std::fgets(line.data(), line.size(), output) == nullptr) throw std::runtime_error("Redis printed nothing");
    return line.data();
  }

  std::FILE* output_;
  pid_t pid_;
};

}  // namespace ttt
