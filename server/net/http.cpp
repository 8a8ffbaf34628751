#include "net/http.hpp"

#include <limits>
#include <optional>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include "net/wire.hpp"

namespace ttt {
namespace {

namespace http = beast::http;

constexpr std::uint32_t max_header_bytes = 8 * 1024;
/// For a header to arrive, and for the response before it to be taken.
constexpr Millis patience{10'000};
constexpr const char* content_security_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

HttpResponse response_to(Refusal refusal) {
  switch (refusal) {
    case Refusal::origin: return {403, "pages from this origin may not connect\n"};
    case Refusal::max_connections_per_address: return {429, "too many connections from your address\n"};
    case Refusal::max_connections: break;
  }
  return {503, "the server has as many connections as it may\n"};
}

/// A target may be a whole URL, as is sent to a proxy.
std::string_view without_origin(std::string_view target) {
  const auto scheme_end = target.find("://");
  if (target.starts_with('/') || scheme_end == std::string_view::npos) return target;
  const auto path = target.find('/', scheme_end + 3);
  return path == std::string_view::npos ? "/" : target.substr(path);
}

class HttpConnection final : public Connection, public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(Site& site, std::shared_ptr<Channel> channel, const IpAddress& peer)
      : site_(site), wire_(std::move(channel)), peer_(peer) {}

  void start() {
    place_ = site_.http.insert(site_.http.end(), shared_from_this());
    await_request();
  }

  void dismiss() override {
    // To the back, so that the next to be dismissed is another.
    site_.http.splice(site_.http.end(), site_.http, place_);
    dismissed_ = true;
    wire_.channel().close();
  }

 private:
  void await_request() {
    site_.http.splice(site_.http.end(), site_.http, place_);
    heard_at = site_.loop.now();
    deadline_->set(patience);
    if (!wire_.channel().is_backed_up()) return read();
    wire_.channel().when_drained([self = shared_from_this()] { self->read(); });
  }

  void read() {
    parser_.emplace();
    parser_->header_limit(max_header_bytes);
    // No body is ever read, so its declared size must not get in the way of the answer.
    parser_->body_limit(std::numeric_limits<std::uint64_t>::max());
    http::async_read_header(wire_, input_, *parser_, [self = shared_from_this()](error_code error, std::size_t size) {
      self->on_header(error, size);
    });
  }

  void on_header(error_code error, std::size_t size) {
    deadline_->cancel();
    if (error == http::error::header_limit || error == http::error::buffer_overflow || size > max_header_bytes) {
      return respond_and_close({431, "the request's header is over 8 KiB\n"});
    }
    const bool is_malformed = error.category() == make_error_code(http::error::bad_method).category() &&
                              error != http::error::end_of_stream && error != http::error::partial_message;
    if (is_malformed) return respond_and_close({400, "not a valid HTTP request: " + error.message() + "\n"});
    if (error || dismissed_) return finish();

    if (request().method() != http::verb::get && request().method() != http::verb::head) {
      return respond_and_close({.status = 405, .body = "only GET and HEAD\n", .headers = {{"Allow", "GET, HEAD"}}});
    }
    if (!parser_->is_done() || request().count(http::field::transfer_encoding) > 0) {
      return respond_and_close({400, "a request may not have a body\n"});
    }
    parser_->get().target(std::string(without_origin(request().target())));
    if (path_of(request().target()) == "/ws" && beast::websocket::is_upgrade(request())) return upgrade();

    site_.routes.get(
        {request().target(), request()[http::field::if_none_match], request()[http::field::accept_encoding], client()},
        [self = shared_from_this()](HttpResponse response) { self->respond(std::move(response)); });
  }

  void upgrade() {
    if (site_.hub.is_stopping()) return respond_and_close({503, "the server is stopping\n"});
    if (input_.size() > 0) return respond_and_close({400, "wait for the handshake's answer before sending\n"});
    const Address address = client();
    if (const auto refusal =
            site_.admission.admit(address, request()[http::field::origin], request()[http::field::host])) {
      site_.telemetry.refused(*refusal);
      return respond_and_close(response_to(*refusal));
    }
    serve_websocket(site_, wire_, request(), address);
    end();
  }

  [[nodiscard]] const RequestHeader& request() const { return parser_->get(); }

  [[nodiscard]] Address client() const {
    std::string hops;
    const auto [first, last] = request().equal_range("X-Forwarded-For");
    for (auto field = first; field != last; ++field) hops.append(hops.empty() ? "" : ",").append(field->value());
    return client_address(peer_, hops, site_.options.trusted_proxies);
  }

  void respond(HttpResponse response) {
    if (!request().keep_alive()) return respond_and_close(std::move(response));
    write(std::move(response), true);
    await_request();
  }

  void respond_and_close(HttpResponse response) {
    write(std::move(response), false);
    finish();
  }

  void finish() {
    wire_.channel().finish([self = shared_from_this()] { self->end(); });
  }

  void write(HttpResponse content, bool keep_alive) {
    http::response<http::string_body> response;
    response.result(content.status);
    response.set(http::field::content_type, content.content_type);
    response.set(http::field::cache_control, content.cache_control);
    response.set("Content-Security-Policy", content_security_policy);
    response.set("X-Content-Type-Options", "nosniff");
    response.set("Referrer-Policy", "no-referrer");
    if (request().target().starts_with("/api/")) response.set(http::field::access_control_allow_origin, "*");
    for (const auto& [name, value] : content.headers) response.set(name, value);
    // An HTTP/1.0 client that asked to keep the connection must be told that it may.
    if (request().version() == 10) response.version(10);
    response.keep_alive(keep_alive);
    if (response.result() != http::status::not_modified) response.content_length(content.body.size());
    if (request().method() != http::verb::head) response.body() = std::move(content.body);
    error_code never_fails;
    http::write(wire_, response, never_fails);
  }

  void end() { site_.http.erase(place_); }

  Site& site_;
  Wire wire_;
  IpAddress peer_;
  ConnectionList::iterator place_;
  beast::flat_buffer input_{std::size_t{2} * max_header_bytes};
  std::optional<http::request_parser<http::empty_body>> parser_;
  std::unique_ptr<Timer> deadline_ = site_.loop.make_timer([this] { wire_.channel().close(); });
  bool dismissed_ = false;
};

}  // namespace

void serve_http(Site& site, std::shared_ptr<Channel> channel, const IpAddress& peer) {
  std::make_shared<HttpConnection>(site, std::move(channel), peer)->start();
}

}  // namespace ttt
