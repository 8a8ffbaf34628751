#pragma once

#include "hub/hub.hpp"
#include "simulation/faulty_store.hpp"

namespace ttt {

/// One server process: the real hub, over the engine.
struct Node {
  Node(Engine& engine, const RoomPolicy& policy, bool rate_limits = false)
      : store(engine), hub({engine.loop, store, engine.dice, telemetry, policy}, rate_limits) {}

  Telemetry telemetry;
  FaultyStore store;
  Hub hub;
};

}  // namespace ttt
