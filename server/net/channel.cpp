#include "net/channel.hpp"

#include <array>
#include <utility>

namespace ttt {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;

/// Left to itself, the kernel would buffer megabytes for a reader that has stopped.
constexpr int kernel_send_buffer = 64 * 1024;
constexpr Millis linger{1'000};

}  // namespace

// A socket that refuses an option is already dead, which its first read reports.
Channel::Channel(Socket socket, EventLoop& loop) : socket_(std::move(socket)), loop_(loop) {
  error_code ignored;
  socket_.non_blocking(true, ignored);
  socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
  socket_.set_option(Socket::send_buffer_size(kernel_send_buffer), ignored);
}

void Channel::write(std::string_view bytes) {
  const bool was_empty = outbox_.empty();
  if (was_empty) bytes.remove_prefix(send_some(bytes));
  if (bytes.empty() || !socket_.is_open()) return;
  if (outbox_.size() + bytes.size() > max_backlog) {
    overflowed_ = true;
    // A reset frees the kernel's buffer too.
    error_code ignored;
    socket_.set_option(Socket::linger(true, 0), ignored);
    return close();
  }
  outbox_ += bytes;
  if (was_empty) flush_when_writable();
}

std::size_t Channel::send_some(std::string_view bytes) {
  error_code error;
  const std::size_t sent = socket_.send(asio::buffer(bytes), 0, error);
  if (error && error != asio::error::would_block) close();
  return sent;
}

void Channel::flush_when_writable() {
  socket_.async_wait(Socket::wait_write, [this, self = shared_from_this()](error_code error) {
    if (error) close();
    if (const std::size_t sent = send_some(outbox_); sent > 0) {
      outbox_.erase(0, sent);
      last_progress_ = loop_.now();
    }
    if (socket_.is_open() && !outbox_.empty()) return flush_when_writable();
    std::string().swap(outbox_);
    if (on_drained_) std::exchange(on_drained_, nullptr)();
  });
}

void Channel::finish(std::function<void()> done) {
  linger_timer_ = loop_.make_timer([this] { close(); });
  linger_timer_->set(linger);
  auto shut_down = [this, done = std::move(done)] {
    error_code ignored;
    socket_.shutdown(Socket::shutdown_send, ignored);
    discard_input(done);
  };
  outbox_.empty() ? shut_down() : when_drained(std::move(shut_down));
}

void Channel::discard_input(std::function<void()> done) {
  static thread_local std::array<char, 16'384> bin;
  socket_.async_read_some(asio::buffer(bin),
                          [self = shared_from_this(), done = std::move(done)](error_code error, auto) {
                            if (!error) return self->discard_input(done);
                            self->close();
                            done();
                          });
}

void Channel::close() {
  error_code ignored;
  socket_.close(ignored);
}

}  // namespace ttt
