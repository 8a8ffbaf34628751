#pragma once

#include <string>
#include <string_view>

#include "store/redis/connection.hpp"

// What a node tells the operator about the Redis that it finds.
namespace ttt::redis {

/// An error from Redis, with its cure where its own words do not give that.
[[nodiscard]] std::string explain_error(std::string_view error);

/// The same for the reply to AUTH, which may quote the password and so is never repeated whole.
[[nodiscard]] std::string explain_login_error(std::string_view error);

/// Why a first connection failed, with a hint if that is how it looks when only one side speaks TLS.
[[nodiscard]] std::string with_tls_hint(const std::string& cause, bool uses_tls);

/// Asks Redis for the settings on which stored games depend, and logs a warning for each that is unsafe.
void warn_about_durability(Connection& connection);

}  // namespace ttt::redis
