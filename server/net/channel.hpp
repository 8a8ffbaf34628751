#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <boost/asio/ip/tcp.hpp>

#include "base/event_loop.hpp"
#include "base/prefetch.hpp"
#include "net/poller.hpp"
#include "net/read_handler.hpp"
#include "net/send_queue.hpp"

namespace ttt {

using Socket = boost::asio::basic_stream_socket<boost::asio::ip::tcp, Executor>;

/// A socket and its one bounded outbox. Writing never waits and never splits what it is given, so
/// there is no such thing as a write in flight, and frames cannot interleave.
class Channel : public std::enable_shared_from_this<Channel> {
 public:
  /// Past this the reader is cut off.
  static constexpr std::size_t max_backlog = std::size_t{256} * 1024;
  /// Past this its own requests wait, so that only pushes can fill the outbox.
  static constexpr std::size_t high_backlog = std::size_t{32} * 1024;

  Channel(Socket socket, Poller& poller, SendQueue& send_queue, EventLoop& loop);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel() { close_socket(); }

  [[nodiscard]] Executor executor() const { return poller_.executor(); }

  /// Gives `handler` an error or the number of bytes read, never before this returns. One read at a time.
  template <class Handler>
  void read(boost::asio::mutable_buffer into, Handler handler) {
    read_into_ = into;
    reader_.set(std::move(handler));
    if (may_have_input_) serve_reader_soon();
  }

  /// Any failure closes the socket, which the owner learns from its next read.
  void write(std::string_view bytes) { send_queue_.add(*this, bytes); }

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

  void set_footprint_of_owner(const Footprint& footprint) { footprint_of_owner_ = footprint; }

  // For the send queue.
  /// Sends what the kernel takes, and keeps the rest in the outbox.
  void send_now(std::string_view bytes);

  // For the poller, which calls the first on many channels and then the second.
  /// Does the system calls. After an unusual event, a short read no longer shows that all input was taken.
  void on_event(bool is_unusual);
  /// Ends the read, if it has a result.
  void call_reader();
  /// Closes, and lets go of the reader without calling it, because the loop has stopped.
  void abandon();
  static constexpr std::size_t prefetch_depths = 2;
  void prefetch(std::size_t depth) const { depth == 0 ? Extent::of(*this).prefetch() : footprint_of_owner_.prefetch(); }

 private:
  struct Received {
    boost::system::error_code error;
    std::size_t size = 0;
  };

  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
  void serve_reader_soon();
  void receive();
  [[nodiscard]] std::size_t send_some(std::string_view bytes);
  void drain_outbox();
  void empty_outbox();
  void discard_input(std::function<void()> done);
  /// Closes without flushing the send queue, which may be the caller.
  void abort();
  void close_socket();

  int descriptor_ = -1;
  bool may_have_input_ = false;
  bool short_read_takes_all_ = true;
  bool overflowed_ = false;
  std::string outbox_;
  boost::asio::mutable_buffer read_into_;
  ReadHandler reader_;
  /// Once the pending read has one.
  std::optional<Received> received_;
  Footprint footprint_of_owner_;
  Poller& poller_;
  SendQueue& send_queue_;
  EventLoop& loop_;
  std::function<void()> on_drained_;
  std::unique_ptr<Timer> linger_timer_;
  SteadyTime last_progress_;
};

}  // namespace ttt
