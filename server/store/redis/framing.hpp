#pragma once

#include <string>
#include <string_view>

#include "store/store.hpp"

// How a record is named and laid out in Redis.
namespace ttt::redis {

/// The number is the format of the keys and of the records' framing.
inline constexpr std::string_view key_prefix = "ttt:1:";

/// The name of the Redis key that holds the record at `key`.
[[nodiscard]] std::string record_name(std::string_view key);

/// "revision lane at body". The header is text so that the scripts can read it.
[[nodiscard]] std::string frame(const Record& record);

/// A value with a damaged header is no record, here as in the scripts.
[[nodiscard]] Record unframe(std::string_view value);

}  // namespace ttt::redis
