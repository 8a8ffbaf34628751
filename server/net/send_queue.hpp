#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/event_loop.hpp"

namespace ttt {

class Channel;

/// Holds all channels' writes until the loop's next turn, or until there are many, and then sends them in a
/// row. Our code and the kernel's each run faster when they do not keep pushing the other out of the cache.
class SendQueue {
 public:
  explicit SendQueue(EventLoop& loop) : loop_(loop) {}

  /// Writes that follow each other to one channel become one system call.
  void add(Channel& channel, std::string_view bytes);
  void flush();

 private:
  struct Send {
    std::shared_ptr<Channel> channel;
    std::size_t size = 0;
  };

  EventLoop& loop_;
  std::vector<Send> sends_;
  /// The bytes of every send, end to end.
  std::string bytes_;
  bool flush_posted_ = false;
};

}  // namespace ttt
