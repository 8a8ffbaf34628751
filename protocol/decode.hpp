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

/// Reads one message. It takes any bytes and does not throw. `variant` is that of the sender's room,
/// and decides which cells there are.
[[nodiscard]] Decoded decode_request(std::string_view text, Variant variant = default_variant);

}  // namespace ttt
