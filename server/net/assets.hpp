#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "net/message.hpp"

namespace ttt {

/// The files that are built into the binary: the page, its manifest and icons, and the AsyncAPI document.
/// They are completed and compressed once, so a request costs only a copy.
class Assets {
 public:
  /// The page tells players how long a friends' room is kept.
  explicit Assets(Millis room_ttl);

  /// The answer to a request for one of the files, or nothing if it asks for something else.
  [[nodiscard]] std::optional<HttpResponse> response(const HttpRequest& request) const;

 private:
  /// One encoding of a file.
  struct Body {
    explicit Body(std::string content);

    std::string bytes;
    std::string etag;
  };

  struct File {
    File(std::string_view at, std::string_view type, const std::string& content);

    std::string_view path;
    std::string_view content_type;
    Body plain;
    Body gzipped;
  };

  std::vector<File> files_;
  /// The page's Content-Security-Policy, which allows its own script and style by their hashes.
  std::string policy_;
};

}  // namespace ttt
