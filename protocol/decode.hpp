#pragma once

#include <string_view>
#include <variant>

#include "protocol/request.hpp"
#include "room/error.hpp"

namespace ttt {

struct Decoded {
  /// Set whenever a valid one could be read, so that even an error can carry it back.
  RequestId id;
  std::variant<Request, Error> content;
};

/// Reads one message. It takes any bytes and does not throw.
[[nodiscard]] Decoded decode_request(std::string_view text);

}  // namespace ttt
