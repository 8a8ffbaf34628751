#include "net/routes.hpp"

#include <algorithm>

#include <boost/url/encoding_opts.hpp>
#include <boost/url/pct_string_view.hpp>

#include "net/assets.hpp"
#include "protocol/analysis.hpp"

namespace ttt {
namespace {

constexpr std::string_view api_prefix = "/api/";
constexpr std::string_view rooms_prefix = "/api/rooms/";
constexpr std::string_view json_type = "application/json";

/// Text with a broken escape is left as it is, to be refused by whatever reads it.
std::string unescaped(std::string_view text) {
  const auto escaped = boost::urls::make_pct_string_view(text);
  boost::urls::encoding_opts options;
  options.space_as_plus = true;
  return escaped ? escaped->decode(options) : std::string(text);
}

/// Split by hand, as a strict parser would refuse the whole query over a tracker's stray "|".
std::string parameter(std::string_view target, std::string_view name) {
  std::string_view rest = target.substr(path_of(target).size());
  while (!rest.empty()) {
    rest.remove_prefix(1);
    const std::string_view pair = rest.substr(0, rest.find('&'));
    if (pair.starts_with(name) && pair.substr(name.size()).starts_with('=')) {
      return unescaped(pair.substr(name.size() + 1));
    }
    rest.remove_prefix(pair.size());
  }
  return {};
}

unsigned status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::room_not_found: return 404;
    case ErrorCode::rate_limited: return 429;
    case ErrorCode::unavailable: return 503;
    default: return 400;
  }
}

HttpResponse api_response(std::variant<std::string, Error> result) {
  const auto* error = std::get_if<Error>(&result);
  if (error == nullptr) return {200, std::get<std::string>(std::move(result)), json_type};
  HttpResponse response{status_of(error->code), encode_error({}, *error), json_type};
  if (error->retry_after) {
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(*error->retry_after);
    response.headers.emplace_back("Retry-After", std::to_string(seconds.count()));
  }
  return response;
}

HttpResponse analysis_response(std::string_view target) {
  HttpResponse response = api_response(analyse(parameter(target, "variant"), parameter(target, "moves")));
  if (response.status == 200) response.cache_control = "public, max-age=86400";
  return response;
}

}  // namespace

void Routes::get(const HttpRequest& request, Respond respond) const {
  const std::string_view path = path_of(request.target);
  if (!path.starts_with(rooms_prefix)) return respond(answer_at_once(request));
  hub_.peek(unescaped(path.substr(rooms_prefix.size())), request.address,
            [respond = std::move(respond)](auto result) { respond(api_response(std::move(result))); });
}

HttpResponse Routes::answer_at_once(const HttpRequest& request) const {
  const std::string_view path = path_of(request.target);
  if (auto asset = asset_response(request)) return std::move(*asset);
  if (path == "/api/analysis") return analysis_response(request.target);
  if (path == "/healthz") return {200, "alive\n"};
  if (path == "/readyz") return hub_.is_ready() ? HttpResponse{200, "ready\n"} : HttpResponse{503, "not ready\n"};
  if (path == "/metrics") return {200, metrics_(), "text/plain; version=0.0.4; charset=utf-8"};
  if (path == "/ws") {
    return {.status = 426, .body = "this address takes WebSocket connections\n", .headers = {{"Upgrade", "websocket"}}};
  }
  if (!path.starts_with(api_prefix)) return {404, "not found\n"};
  const Error unknown{ErrorCode::invalid_request, "no such route; there are rooms/CODE, analysis and asyncapi.json"};
  return {404, encode_error({}, unknown), json_type};
}

}  // namespace ttt
