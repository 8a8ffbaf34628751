#include "net/channel.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

namespace ttt {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;

/// Left to itself, the kernel would buffer megabytes for a reader that has stopped.
constexpr int kernel_send_buffer = 64 * 1024;
constexpr Millis linger_time{1'000};

}  // namespace

// A socket that refuses an option is already dead, which its first read reports.
Channel::Channel(Socket socket, Poller& poller, SendQueue& send_queue, EventLoop& loop)
    : poller_(poller), send_queue_(send_queue), loop_(loop) {
  error_code ignored;
  socket.set_option(asio::ip::tcp::no_delay(true), ignored);
  socket.set_option(Socket::send_buffer_size(kernel_send_buffer), ignored);
  socket.non_blocking(true, ignored);
  descriptor_ = socket.release();
  if (!poller_.add(descriptor_, *this)) abort();
}

void Channel::on_event(bool is_unusual) {
  may_have_input_ = true;
  if (is_unusual) short_read_takes_all_ = false;
  if (!outbox_.empty()) drain_outbox();
  receive();
}

void Channel::serve_reader_soon() {
  loop_.post([self = shared_from_this()] {
    self->receive();
    self->call_reader();
  });
}

void Channel::receive() {
  if (!reader_.is_set() || received_) return;
  if (!is_open()) {
    received_ = {asio::error::operation_aborted};
  } else if (const auto result = ::recv(descriptor_, read_into_.data(), read_into_.size(), 0); result > 0) {
    received_ = {{}, static_cast<std::size_t>(result)};
    may_have_input_ = received_->size == read_into_.size() || !short_read_takes_all_;
  } else if (result == 0) {
    received_ = {asio::error::eof};
  } else if (errno == EAGAIN) {
    may_have_input_ = false;
  } else {
    received_ = {{errno, boost::system::system_category()}};
  }
}

void Channel::call_reader() {
  if (const auto received = std::exchange(received_, std::nullopt)) reader_.call_once(received->error, received->size);
}

void Channel::send_now(std::string_view bytes) {
  if (outbox_.empty()) bytes.remove_prefix(send_some(bytes));
  if (bytes.empty() || !is_open()) return;
  if (outbox_.size() + bytes.size() > max_backlog) {
    overflowed_ = true;
    // A reset frees the kernel's buffer too.
    const linger reset{.l_onoff = 1, .l_linger = 0};
    ::setsockopt(descriptor_, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
    return abort();
  }
  outbox_ += bytes;
}

std::size_t Channel::send_some(std::string_view bytes) {
  if (!is_open()) return 0;
  const auto result = ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (result >= 0) return static_cast<std::size_t>(result);
  if (errno != EAGAIN) abort();
  return 0;
}

void Channel::drain_outbox() {
  const std::size_t sent = send_some(outbox_);
  if (sent == 0) return;
  last_progress_ = loop_.now();
  if (outbox_.erase(0, sent).empty()) empty_outbox();
}

void Channel::empty_outbox() {
  std::string().swap(outbox_);
  if (on_drained_) loop_.post(std::exchange(on_drained_, nullptr));
}

void Channel::finish(std::function<void()> done) {
  send_queue_.flush();
  linger_timer_ = loop_.make_timer([this] { close(); });
  linger_timer_->set(linger_time);
  auto shut_down = [self = shared_from_this(), done = std::move(done)] {
    if (self->is_open()) ::shutdown(self->descriptor_, SHUT_WR);
    self->discard_input(done);
  };
  outbox_.empty() ? shut_down() : when_drained(std::move(shut_down));
}

void Channel::discard_input(std::function<void()> done) {
  static thread_local std::array<char, 16'384> bin;
  read(asio::buffer(bin), [self = shared_from_this(), done = std::move(done)](error_code error, std::size_t) {
    if (!error) return self->discard_input(done);
    self->close();
    done();
  });
}

void Channel::abandon() {
  // The reader or the send queue may be the last owner.
  const auto self = weak_from_this().lock();
  received_.reset();
  reader_.reset();
  close();
}

void Channel::close() {
  send_queue_.flush();
  abort();
}

void Channel::abort() {
  close_socket();
  empty_outbox();
  may_have_input_ = true;
  if (reader_.is_set()) serve_reader_soon();
}

void Channel::close_socket() {
  if (!is_open()) return;
  poller_.remove(descriptor_);
  ::close(std::exchange(descriptor_, -1));
}

}  // namespace ttt
