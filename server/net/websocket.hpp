#pragma once

#include <memory>
#include <string_view>

#include "net/channel.hpp"
#include "net/site.hpp"

namespace ttt {

/// Answers the handshake whose request is `header`, and serves the WebSocket. `address` has been admitted.
void serve_websocket(Site& site, std::shared_ptr<Channel> channel, std::string_view header, const Address& address);

}  // namespace ttt
