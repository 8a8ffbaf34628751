#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "net/message.hpp"

namespace ttt {

/// A file that is built into the binary.
struct Asset {
  std::string_view path;
  std::string_view content_type;
  std::string_view etag;
  std::string_view body;
};

/// Defined by the source that embed.cmake writes.
[[nodiscard]] std::span<const Asset> embedded_assets();

/// The answer to a request for one of those files, or nothing if it asks for something else.
[[nodiscard]] std::optional<HttpResponse> asset_response(const HttpRequest& request);

}  // namespace ttt
