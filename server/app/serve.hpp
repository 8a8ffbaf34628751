#pragma once

#include "app/settings.hpp"

namespace ttt {

/// Runs the server until SIGTERM or SIGINT. Throws if it cannot start.
void serve(Settings settings);

}  // namespace ttt
