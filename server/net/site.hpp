#pragma once

#include <list>
#include <memory>

#include "hub/hub.hpp"
#include "net/admission.hpp"
#include "net/connection.hpp"
#include "net/http_connections.hpp"
#include "net/options.hpp"
#include "net/routes.hpp"

namespace ttt {

/// What all connections share.
struct Site {
  using WebSockets = std::list<std::shared_ptr<Connection>>;

  EventLoop& loop;
  Hub& hub;
  Telemetry& telemetry;
  NetOptions options;
  /// Gives the text of /metrics.
  std::function<std::string()> metrics;

  Routes routes{hub, options.admin_token, metrics};
  Admission admission{options};
  HttpConnections http{options, hub.limits()};
  /// One that is dismissed leaves this list later, never during that call.
  WebSockets websockets{};
};

}  // namespace ttt
