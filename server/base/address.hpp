#pragma once

#include <array>
#include <cstdint>

namespace ttt {

/// Whom a cost is charged to: an IPv4 address mapped into IPv6, or an IPv6 /64.
using Address = std::array<std::uint8_t, 16>;

}  // namespace ttt
