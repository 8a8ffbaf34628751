#pragma once

#include "net/channel.hpp"
#include "net/site.hpp"

namespace ttt {

/// Answers requests on a new connection until it ends or becomes a WebSocket.
void serve_http(Site& site, std::shared_ptr<Channel> channel, const IpAddress& peer);

}  // namespace ttt
