#pragma once

#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>

namespace ttt {

class Channel;

/// Naming the executor saves the type erasure that Asio would otherwise pay for on every call.
using Executor = boost::asio::io_context::executor_type;

/// Tells each Channel when its socket has news, from an epoll set that Asio waits on as one descriptor.
/// Asio's own sockets try a read in vain before every wait, and hide which will be served next, so that
/// nothing can be prefetched.
class Poller {
 public:
  explicit Poller(const Executor& executor);
  Poller(const Poller&) = delete;
  Poller& operator=(const Poller&) = delete;
  /// Closes the channels that are left.
  ~Poller();

  /// False if the kernel has no space for another.
  [[nodiscard]] bool add(int descriptor, Channel& channel);
  /// The descriptor must be closed next.
  void remove(int descriptor);

  [[nodiscard]] Executor executor() { return queue_.get_executor(); }

 private:
  void await_events();
  /// Gives how many there were.
  std::size_t deliver_a_group();

  boost::asio::posix::basic_stream_descriptor<Executor> queue_;
  /// By descriptor, since an event may outlive its channel. One that reaches a successor does no harm.
  std::vector<Channel*> channels_;
};

}  // namespace ttt
