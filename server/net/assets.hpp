#pragma once

#include <span>
#include <string_view>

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

}  // namespace ttt
