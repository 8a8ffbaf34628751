#pragma once

#include "hub/hub.hpp"
#include "simulation/faulty_store.hpp"
#include "unit/engine/virtual_workers.hpp"

namespace ttt {

/// One server process: the real hub, over the backend.
struct Node {
  Node(Backend& backend, const RoomPolicy& policy, bool rate_limits = false)
      : process(backend.loop),
        workers(backend.loop, 1),
        store(backend, process),
        hub({process, store, workers, backend.dice, telemetry, policy}, rate_limits) {}

  Process process;
  Telemetry telemetry;
  VirtualWorkers workers;
  FaultyStore store;
  Hub hub;
};

}  // namespace ttt
