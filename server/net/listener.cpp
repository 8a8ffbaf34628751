#include "net/listener.hpp"

#include <spdlog/spdlog.h>

#include <boost/asio/ip/v6_only.hpp>

#include "net/http.hpp"

namespace ttt {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

/// Past this, the connection that has waited longest for a request makes way.
constexpr std::size_t max_http_connections = 10'000;
constexpr Millis accept_pause{50};
constexpr Millis loitering{1'000};
constexpr std::size_t evictions_at_once = 256;
constexpr Millis warning_interval{60'000};
constexpr Millis shutdown_check_interval{10};
constexpr Millis shutdown_patience{1'500};

IpAddress ip_of(const asio::ip::address& address) {
  return (address.is_v4() ? asio::ip::make_address_v6(asio::ip::v4_mapped, address.to_v4()) : address.to_v6())
      .to_bytes();
}

tcp::endpoint choose_endpoint(asio::io_context& context, const NetOptions& options) {
  if (options.host.empty()) {
    error_code no_ipv6;
    tcp::socket(context).open(tcp::v6(), no_ipv6);
    return {no_ipv6 ? tcp::v4() : tcp::v6(), options.port};
  }
  const auto found = tcp::resolver(context).resolve(options.host, std::to_string(options.port), tcp::resolver::passive);
  // For a name such as localhost, IPv4 is what more clients try.
  const auto ipv4 = std::ranges::find_if(found, [](const auto& entry) { return entry.endpoint().address().is_v4(); });
  return (ipv4 != found.end() ? ipv4 : found.begin())->endpoint();
}

}  // namespace

Listener::Listener(AsioLoop& loop, const NetOptions& options)
    : loop_(loop),
      poller_(loop.context().get_executor()),
      acceptor_(loop.context().get_executor()),
      timer_(loop.make_timer([this] { accept(); })) {
  try {
    const tcp::endpoint endpoint = choose_endpoint(loop.context(), options);
    acceptor_.open(endpoint.protocol());
    acceptor_.set_option(tcp::acceptor::reuse_address(true));
    if (endpoint.address().is_v6()) acceptor_.set_option(asio::ip::v6_only(false));
    acceptor_.bind(endpoint);
    acceptor_.listen();
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error(fmt::format("cannot listen on {}:{}: {}", options.host.empty() ? "0.0.0.0" : options.host,
                                         options.port, error.code().message()));
  }
}

void Listener::serve(Site& site) {
  site_ = &site;
  accept();
}

void Listener::accept() {
  acceptor_.async_accept(peer_, [this](error_code error, Socket socket) {
    if (!acceptor_.is_open()) return;
    if (error) return on_accept_failure(error);
    if (site_->http.size() >= max_http_connections) site_->http.front()->dismiss();
    serve_http(*site_, std::make_shared<Channel>(std::move(socket), poller_, send_queue_, loop_),
               ip_of(peer_.address()));
    accept();
  });
}

/// Nearly always for want of file descriptors. Trying again at once would spin.
void Listener::on_accept_failure(error_code error) {
  if (loop_.now() >= next_warning_) {
    spdlog::warn("cannot accept connections for now: {}", error.message());
    next_warning_ = loop_.now() + warning_interval;
  }
  // Connections that only sit there must not keep players out.
  for (std::size_t left = std::min(site_->http.size(), evictions_at_once); left > 0; --left) {
    if (loop_.now() - site_->http.front()->heard_at > loitering) site_->http.front()->dismiss();
  }
  timer_->set(accept_pause);
}

void Listener::shut_down(std::function<void()> done) {
  acceptor_.close();
  for (const auto& connection : site_->websockets) connection->dismiss();
  timer_ = loop_.make_timer([this, done = std::move(done), deadline = loop_.now() + shutdown_patience] {
    site_->websockets.empty() || loop_.now() >= deadline ? done() : timer_->set(shutdown_check_interval);
  });
  timer_->set(shutdown_check_interval);
}

}  // namespace ttt
