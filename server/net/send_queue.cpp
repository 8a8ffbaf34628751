#include "net/send_queue.hpp"

#include <utility>

#include "net/channel.hpp"

namespace ttt {
namespace {

/// A channel's backlog does not count what waits here, so this must stay far below its limit.
constexpr std::size_t bytes_at_once = std::size_t{32} * 1024;

}  // namespace

void SendQueue::add(Channel& channel, std::string_view bytes) {
  if (sends_.empty() || sends_.back().channel.get() != &channel) sends_.push_back({channel.shared_from_this()});
  sends_.back().size += bytes.size();
  bytes_ += bytes;
  if (bytes_.size() >= bytes_at_once) return flush();
  if (std::exchange(flush_posted_, true)) return;
  loop_.post([this] {
    flush_posted_ = false;
    flush();
  });
}

void SendQueue::flush() {
  std::string_view rest = bytes_;
  for (const auto& [channel, size] : sends_) {
    channel->send_now(rest.substr(0, size));
    rest.remove_prefix(size);
  }
  sends_.clear();
  bytes_.clear();
}

}  // namespace ttt
