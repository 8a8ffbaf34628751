#pragma once

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>

namespace bench {

/// The result of a system call, or an exception that names `what` failed.
template <typename Result>
Result checked(Result result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_ = -1;
};

/// Level-triggered epoll. Each descriptor is known by a tag of the caller's choice.
class Poller {
 public:
  void add(const Descriptor& watched, std::uint32_t events, std::uint64_t tag) {
    control(EPOLL_CTL_ADD, watched, events, tag);
  }
  void change(const Descriptor& watched, std::uint32_t events, std::uint64_t tag) {
    control(EPOLL_CTL_MOD, watched, events, tag);
  }

  [[nodiscard]] std::span<const epoll_event> ready(int timeout_ms) {
    const int count = ::epoll_wait(epoll_.number(), events_.data(), static_cast<int>(events_.size()), timeout_ms);
    if (count < 0 && errno == EINTR) return {};
    return std::span(events_).first(static_cast<std::size_t>(checked(count, "epoll_wait")));
  }

  [[nodiscard]] int number() const { return epoll_.number(); }

 private:
  void control(int operation, const Descriptor& watched, std::uint32_t events, std::uint64_t tag) {
    epoll_event event{.events = events, .data = {.u64 = tag}};
    checked(::epoll_ctl(epoll_.number(), operation, watched.number(), &event), "epoll_ctl");
  }

  Descriptor epoll_{checked(::epoll_create1(0), "epoll_create1")};
  std::array<epoll_event, 256> events_{};
};

inline void send_without_delay(const Descriptor& socket) {
  const int on = 1;
  checked(::setsockopt(socket.number(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on), "TCP_NODELAY");
}

/// A room has one small request in flight, so a socket that takes less than all of `bytes` has failed.
inline void send_all(const Descriptor& socket, std::string_view bytes) {
  const auto sent = checked(::send(socket.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL), "send");
  if (std::cmp_less(sent, bytes.size())) throw std::system_error(ENOBUFS, std::generic_category(), "send");
}

inline void raise_open_file_limit() {
  rlimit limit{};
  checked(::getrlimit(RLIMIT_NOFILE, &limit), "getrlimit");
  limit.rlim_cur = limit.rlim_max;
  checked(::setrlimit(RLIMIT_NOFILE, &limit), "setrlimit");
}

}  // namespace bench
