#pragma once

#include "base/event_loop.hpp"
#include "base/workers.hpp"
#include "hub/secrets.hpp"
#include "hub/telemetry.hpp"
#include "room/context.hpp"
#include "store/store.hpp"

namespace ttt {

/// All that the hub uses of the outside world, so that a simulation can replace all of it.
struct Services {
  EventLoop& loop;
  Store& store;
  Workers& workers;
  Random& random;
  Telemetry& telemetry;
  RoomPolicy policy;

  [[nodiscard]] Context context() const { return {store.now(), store.roster(), policy}; }

  /// The last fifth of the store is handed out slowly, so that one address cannot take it from everyone else.
  [[nodiscard]] bool is_store_nearly_full() const { return store.room_count() * 5 >= store.room_limit() * 4; }
};

/// How often one request may lose a race for a record before it is refused, so that it cannot retry for ever.
inline constexpr int max_attempts = 200;

[[nodiscard]] inline Error store_unavailable() {
  return {ErrorCode::unavailable, "the server cannot reach its storage; the request may or may not have taken effect"};
}

[[nodiscard]] inline Error no_such_room() {
  return {ErrorCode::room_not_found, "no room has that code; it may be mistyped, or the room may have expired"};
}

}  // namespace ttt
