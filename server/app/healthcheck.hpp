#pragma once

#include "net/options.hpp"

namespace ttt {

/// Returns if the server that these options describe is ready, and otherwise throws the reason.
void check_health(const NetOptions& options);

}  // namespace ttt
