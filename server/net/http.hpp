#pragma once

#include "net/channel.hpp"
#include "net/site.hpp"

namespace ttt {

/// Answers requests on a new connection until it ends or becomes a WebSocket.
void serve_http(Site& site, Socket socket, const IpAddress& peer);

}  // namespace ttt
