#pragma once

#include <string>
#include <string_view>

#include "base/downtime.hpp"

// The outages as the stores hold them. These bytes are released: every later version must read them.
namespace ttt {

[[nodiscard]] std::string encode_downtime(const Downtime& downtime);

/// A body that is missing or damaged reads as one that has noted nothing, which only keeps rooms for longer.
[[nodiscard]] Downtime decode_downtime(std::string_view body);

}  // namespace ttt
