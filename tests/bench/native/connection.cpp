#include "connection.hpp"

#include <fmt/core.h>

namespace bench {
namespace {

/// Masks protect proxies from scripts in a browser. Any mask costs the server the same.
constexpr std::string_view mask = "\x37\xfa\x21\x3d";
constexpr std::string_view normal_closure = "\x03\xe8";
constexpr std::size_t read_size = 16384;

}  // namespace

Endpoint::Endpoint(std::string_view address_as_url) : url(address_as_url) {
  constexpr std::string_view scheme = "ws://";
  if (!url.starts_with(scheme)) throw std::runtime_error(fmt::format("{} is not like ws://127.0.0.1:8080/ws", url));
  const auto path_at = url.find('/', scheme.size());
  const auto authority = url.substr(scheme.size(), path_at - scheme.size());
  const auto path = path_at == std::string::npos ? "/ws" : url.substr(path_at);
  const auto colon = authority.ends_with(']') ? std::string::npos : authority.rfind(':');
  const auto port = colon == std::string::npos ? "80" : authority.substr(colon + 1);
  auto host = authority.substr(0, colon);
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);

  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int error = ::getaddrinfo(host.c_str(), port.c_str(), &hints, &found); error != 0) {
    throw std::runtime_error(fmt::format("{}: {}", url, ::gai_strerror(error)));
  }
  address = std::shared_ptr<addrinfo>(found, ::freeaddrinfo);
  upgrade_request = fmt::format(
      "GET {} HTTP/1.1\r\nHost: {}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
      "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {}{}",
      path, authority, handshake_key, end_of_header);
}

void Connection::open(std::string first_request) {
  const auto& address = *endpoint_->address;
  first_request_ = std::move(first_request);
  socket_ = Descriptor(checked(::socket(address.ai_family, SOCK_STREAM | SOCK_NONBLOCK, 0), "socket"));
  send_without_delay(socket_);
  const int result = ::connect(socket_.number(), address.ai_addr, address.ai_addrlen);
  if (result < 0 && errno != EINPROGRESS) checked(result, endpoint_->url.c_str());
  poller_->add(socket_, EPOLLOUT, tag_);
  stage_ = Stage::connecting;
}

void Connection::close() {
  send_frame(FrameType::close, normal_closure);
  socket_ = {};
  unfinished_input_.clear();
  stage_ = Stage::closed;
}

void Connection::handle(std::uint32_t events, const std::function<void(std::string_view)>& on_message) {
  // An event may be left over from the socket that this connection had before.
  if (stage_ == Stage::closed) return;
  if (stage_ == Stage::connecting) {
    if ((events & EPOLLOUT) != 0) request_upgrade();
    return;
  }

  static std::array<char, read_size> buffer;
  const auto size = checked(::recv(socket_.number(), buffer.data(), buffer.size(), 0), endpoint_->url.c_str());
  if (size == 0) throw std::runtime_error(fmt::format("{} dropped a connection", endpoint_->url));
  std::string_view input(buffer.data(), static_cast<std::size_t>(size));
  if (!unfinished_input_.empty()) input = unfinished_input_.append(input);
  if (stage_ == Stage::upgrading) take_upgrade(input);
  if (stage_ == Stage::open) take_messages(input, on_message);
  unfinished_input_ = std::string(input);
}

void Connection::request_upgrade() {
  int error = 0;
  socklen_t size = sizeof error;
  checked(::getsockopt(socket_.number(), SOL_SOCKET, SO_ERROR, &error, &size), "SO_ERROR");
  if (error != 0) throw std::system_error(error, std::generic_category(), endpoint_->url);
  poller_->change(socket_, EPOLLIN, tag_);
  send_all(socket_, endpoint_->upgrade_request);
  stage_ = Stage::upgrading;
}

void Connection::take_upgrade(std::string_view& input) {
  const auto end = input.find(end_of_header);
  if (end == std::string_view::npos && input.size() < read_size) return;
  if (end == std::string_view::npos || input.find(handshake_accept) > end) {
    throw std::runtime_error(fmt::format("{} answered {}", endpoint_->url, input.substr(0, input.find('\r'))));
  }
  input.remove_prefix(end + end_of_header.size());
  stage_ = Stage::open;
  send(first_request_);
}

void Connection::take_messages(std::string_view& input, const std::function<void(std::string_view)>& on_message) {
  while (const auto frame = take_frame(input)) {
    switch (frame->type) {
      case FrameType::text: on_message(frame->payload); break;
      case FrameType::ping: send_frame(FrameType::pong, frame->payload); break;
      case FrameType::pong: break;
      case FrameType::close: throw std::runtime_error(fmt::format("{} closed a connection", endpoint_->url));
      default: throw std::runtime_error(fmt::format("{} sent a frame that is not whole text", endpoint_->url));
    }
  }
}

void Connection::send_frame(FrameType type, std::string_view payload) {
  static std::string bytes;
  write_frame(bytes, {.type = type, .mask = mask, .payload = payload});
  send_all(socket_, bytes);
}

}  // namespace bench
