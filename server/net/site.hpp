#pragma once

#include <list>
#include <memory>

#include "hub/hub.hpp"
#include "net/admission.hpp"
#include "net/options.hpp"
#include "net/routes.hpp"

namespace ttt {

/// An open connection, as the listener sees it.
class Connection {
 public:
  virtual ~Connection() = default;

  /// Starts to end it. It leaves its list later, never during this call.
  virtual void dismiss() = 0;

  /// When the client last did something.
  SteadyTime heard_at;
};

using ConnectionList = std::list<std::shared_ptr<Connection>>;

/// What all connections share.
struct Site {
  EventLoop& loop;
  Hub& hub;
  Telemetry& telemetry;
  NetOptions options;
  Routes routes;
  Admission admission{options};
  /// The one that has waited longest for a request is first.
  ConnectionList http{};
  ConnectionList websockets{};
};

}  // namespace ttt
