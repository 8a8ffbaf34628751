#include "store/redis/transport.hpp"

#include <openssl/ssl.h>

#include <utility>

#include <boost/asio/connect.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>

namespace ttt::redis {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

Transport::Failure failure_of(error_code error) {
  if (!error) return std::nullopt;
  if (error == asio::error::eof || error == asio::ssl::error::stream_truncated) return "connection closed";
  return error.message();
}

template <class Stream>
class StreamTransport : public Transport {
 public:
  explicit StreamTransport(Stream connection) : stream_(std::move(connection)) {}

  void connect(const Endpoints& endpoints, Done done) override {
    asio::async_connect(stream_.lowest_layer(), endpoints,
                        [this, done = std::move(done)](error_code error, const tcp::endpoint&) {
                          if (!error) stream_.lowest_layer().set_option(tcp::no_delay(true), error);
                          done(failure_of(error), 0);
                        });
  }

  void read_some(std::span<char> buffer, Done done) final {
    stream_.async_read_some(asio::buffer(buffer.data(), buffer.size()), reporting_to(std::move(done)));
  }

  void write(std::string_view bytes, Done done) final {
    asio::async_write(stream_, asio::buffer(bytes), reporting_to(std::move(done)));
  }

  void close() final {
    error_code ignored;
    stream_.lowest_layer().close(ignored);
  }

 protected:
  [[nodiscard]] Stream& stream() { return stream_; }

 private:
  static std::function<void(error_code, std::size_t)> reporting_to(Done done) {
    return [done = std::move(done)](error_code error, std::size_t bytes) { done(failure_of(error), bytes); };
  }

  Stream stream_;
};

class TlsTransport final : public StreamTransport<asio::ssl::stream<tcp::socket>> {
 public:
  TlsTransport(asio::io_context& context, asio::ssl::context& settings, std::string host)
      : StreamTransport({context, settings}), host_(std::move(host)) {}

  void connect(const Endpoints& endpoints, Done done) override {
    StreamTransport::connect(endpoints, [this, done = std::move(done)](const Failure& failure, std::size_t) {
      if (failure) return done(failure, 0);
      if (!expect_host()) return done(host_ + " cannot be checked against a TLS certificate", 0);
      stream().async_handshake(asio::ssl::stream_base::client,
                               [this, done](error_code error) { done(handshake_failure(error), 0); });
    });
  }

 private:
  [[nodiscard]] bool expect_host() {
    SSL* session = stream().native_handle();
    const bool is_ip_address = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host_.c_str()) == 1;
    // A name is also sent to the server, because hosted services choose their certificate by it.
    return is_ip_address ||
           (SSL_set1_host(session, host_.c_str()) == 1 && SSL_set_tlsext_host_name(session, host_.c_str()) == 1);
  }

  [[nodiscard]] Failure handshake_failure(error_code error) {
    if (!error) return std::nullopt;
    const long verdict = SSL_get_verify_result(stream().native_handle());
    if (verdict == X509_V_OK) return "the TLS handshake failed: " + failure_of(error).value();
    if (verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH) {
      return "its TLS certificate is not for the host name " + host_;
    }
    return std::string("its TLS certificate is not trusted: ") + X509_verify_cert_error_string(verdict) +
           " (checked against the system's roots, or SSL_CERT_FILE if that is set)";
  }

  std::string host_;
};

}  // namespace

TransportFactory plain_transports(asio::io_context& context) {
  return [&context] { return std::make_unique<StreamTransport<tcp::socket>>(tcp::socket(context)); };
}

TransportFactory tls_transports(asio::io_context& context, const std::string& host) {
  // The roots are read once, since that is too slow to do on the loop at every reconnection.
  auto settings = std::make_shared<asio::ssl::context>(asio::ssl::context::tls_client);
  settings->set_options(asio::ssl::context::no_tlsv1 | asio::ssl::context::no_tlsv1_1);
  settings->set_verify_mode(asio::ssl::verify_peer);
  settings->set_default_verify_paths();
  return [&context, settings, host] { return std::make_unique<TlsTransport>(context, *settings, host); };
}

}  // namespace ttt::redis
