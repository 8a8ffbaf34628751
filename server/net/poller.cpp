#include "net/poller.hpp"

#include <array>
#include <cerrno>
#include <system_error>

#include "net/channel.hpp"
#include "net/kernel_queue.hpp"

namespace ttt {
namespace {

/// Few enough that a group's connections stay in the cache between their reading and their serving.
constexpr std::size_t group_size = 64;
/// Timers and the store wait while these are served. On SQLite, their requests share one sync.
constexpr int groups_at_once = 8;

int open_queue() {
  const int queue = kernel_queue::open();
  if (queue < 0) throw std::system_error(errno, std::generic_category(), "cannot watch sockets");
  return queue;
}

}  // namespace

Poller::Poller(const Executor& executor) : queue_(executor, open_queue()) { await_events(); }

Poller::~Poller() {
  for (Channel* channel : channels_) {
    if (channel != nullptr) channel->abandon();
  }
}

bool Poller::add(int descriptor, Channel& channel) {
  const auto index = static_cast<std::size_t>(descriptor);
  if (index >= channels_.size()) channels_.resize(index + 1);
  channels_[index] = &channel;
  return kernel_queue::watch(queue_.native_handle(), descriptor) == 0;
}

void Poller::remove(int descriptor) { channels_[static_cast<std::size_t>(descriptor)] = nullptr; }

void Poller::await_events() {
  queue_.async_wait(decltype(queue_)::wait_read, [this](boost::system::error_code error) {
    if (error) return;
    for (int group = 0; group < groups_at_once; ++group) {
      if (deliver_a_group() < group_size) break;
    }
    await_events();
  });
}

std::size_t Poller::deliver_a_group() {
  std::array<kernel_queue::Event, group_size> events;
  const auto count = static_cast<std::size_t>(std::max(kernel_queue::take(queue_.native_handle(), events), 0));
  const auto channel_at = [&](std::size_t turn) {
    return turn < count ? channels_[static_cast<std::size_t>(kernel_queue::descriptor_of(events[turn]))] : nullptr;
  };
  for (std::size_t turn = 0; turn < count; ++turn) {
    prefetch_coming_turns<Channel>([&](std::size_t n) { return channel_at(turn + n); });
    if (Channel* channel = channel_at(turn)) channel->on_event(kernel_queue::is_unusual(events[turn]));
  }
  for (std::size_t turn = 0; turn < count; ++turn) {
    if (Channel* channel = channel_at(turn)) channel->call_reader();
  }
  return count;
}

}  // namespace ttt
