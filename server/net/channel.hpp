#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <boost/asio/ip/tcp.hpp>

#include "base/asio_loop.hpp"

namespace ttt {

/// Naming the executor saves the type erasure that Asio would otherwise pay for on every call.
using Executor = boost::asio::io_context::executor_type;
using Socket = boost::asio::basic_stream_socket<boost::asio::ip::tcp, Executor>;

/// A socket and its one bounded outbox. Writing never waits and never splits what it is given, so
/// there is no such thing as a write in flight, and frames cannot interleave.
class Channel : public std::enable_shared_from_this<Channel> {
 public:
  /// Past this the reader is cut off.
  static constexpr std::size_t max_backlog = std::size_t{256} * 1024;
  /// Past this its own requests wait, so that only pushes can fill the outbox.
  static constexpr std::size_t high_backlog = std::size_t{32} * 1024;

  Channel(Socket socket, EventLoop& loop);

  [[nodiscard]] Socket& socket() { return socket_; }

  /// Sends what the kernel takes now and queues the rest. Any failure closes the socket, which the
  /// owner learns from its next read.
  void write(std::string_view bytes);

  [[nodiscard]] bool is_backed_up() const { return outbox_.size() > high_backlog; }
  /// Runs `action` once the outbox is empty or the socket closed. It must not be empty now.
  void when_drained(std::function<void()> action) { on_drained_ = std::move(action); }
  /// When the reader last took some of a backlog.
  [[nodiscard]] SteadyTime last_progress() const { return last_progress_; }
  [[nodiscard]] bool overflowed() const { return overflowed_; }

  /// Closes so that the last words arrive: flushes, then discards input for a moment, since unread
  /// input would turn the close into a reset.
  void finish(std::function<void()> done = [] {});
  void close();

 private:
  [[nodiscard]] std::size_t send_some(std::string_view bytes);
  void flush_when_writable();
  void discard_input(std::function<void()> done);

  Socket socket_;
  EventLoop& loop_;
  std::string outbox_;
  std::function<void()> on_drained_;
  std::unique_ptr<Timer> linger_timer_;
  SteadyTime last_progress_;
  bool overflowed_ = false;
};

}  // namespace ttt
