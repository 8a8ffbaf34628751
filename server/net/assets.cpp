#include "net/assets.hpp"

#include <algorithm>

namespace ttt {

std::optional<HttpResponse> asset_response(const HttpRequest& request) {
  const std::string_view path = path_of(request.target);
  const auto assets = embedded_assets();
  const auto asset = std::ranges::find(assets, path == "/index.html" ? "/" : path, &Asset::path);
  if (asset == assets.end()) return std::nullopt;
  // A search also finds the tag in a list, or weakened by a proxy that compresses.
  const bool unchanged =
      request.if_none_match == "*" || request.if_none_match.find(asset->etag) != std::string_view::npos;
  return HttpResponse{.status = unchanged ? 304U : 200U,
                      .body = std::string(unchanged ? "" : asset->body),
                      .content_type = asset->content_type,
                      .cache_control = "no-cache",
                      .headers = {{"ETag", std::string(asset->etag)}}};
}

}  // namespace ttt
