#pragma once

#include <string>

#include "hub/telemetry.hpp"

namespace ttt {

/// The WebSocket frame that tells a client why the server is closing. It is empty for the causes that need none:
/// the client is gone, or Beast has already told it.
[[nodiscard]] std::string close_frame(Disconnect cause);

}  // namespace ttt
