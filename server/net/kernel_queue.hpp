#pragma once

// Edge-triggered events from the kernel: epoll on Linux, kqueue elsewhere. Each call gives -1 on failure.

#include <cstdint>
#include <initializer_list>
#include <span>

#if __has_include(<sys/epoll.h>)
#include <sys/epoll.h>
#else
#include <sys/event.h>
#endif

namespace ttt::kernel_queue {

#if __has_include(<sys/epoll.h>)

using Event = epoll_event;

inline int open() { return epoll_create1(EPOLL_CLOEXEC); }

inline int watch(int queue, int descriptor) {
  Event wanted{.events = EPOLLET | EPOLLIN | EPOLLOUT | EPOLLRDHUP | EPOLLPRI, .data = {.fd = descriptor}};
  return epoll_ctl(queue, EPOLL_CTL_ADD, descriptor, &wanted);
}

inline int take(int queue, std::span<Event> events) {
  return epoll_wait(queue, events.data(), static_cast<int>(events.size()), 0);
}

inline int descriptor_of(const Event& event) { return event.data.fd; }

/// Whether a read may stop short with more to come: at the end of the stream, or at urgent data.
inline bool is_unusual(const Event& event) { return (event.events & ~std::uint32_t{EPOLLIN | EPOLLOUT}) != 0; }

#else

using Event = struct kevent;

inline int open() { return kqueue(); }

inline int watch(int queue, int descriptor) {
  for (const int filter : {EVFILT_READ, EVFILT_WRITE}) {
    Event wanted{};
    EV_SET(&wanted, descriptor, static_cast<short>(filter), EV_ADD | EV_CLEAR, 0, 0, nullptr);
    if (kevent(queue, &wanted, 1, nullptr, 0, nullptr) < 0) return -1;
  }
  return 0;
}

inline int take(int queue, std::span<Event> events) {
  const timespec no_wait{};
  return kevent(queue, nullptr, 0, events.data(), static_cast<int>(events.size()), &no_wait);
}

inline int descriptor_of(const Event& event) { return static_cast<int>(event.ident); }

/// Only Linux promises that a short read has taken everything.
inline bool is_unusual(const Event& /*event*/) { return true; }

#endif

}  // namespace ttt::kernel_queue
