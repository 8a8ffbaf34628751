#pragma once

#include <cstdint>

#include "base/names.hpp"

namespace ttt {

/// In spdlog's order.
enum class LogLevel : std::uint8_t { trace, debug, info, warn, error, critical, off };
template <>
inline constexpr auto names<LogLevel> = name_list("trace", "debug", "info", "warn", "error", "critical", "off");

enum class LogFormat : std::uint8_t { text, json };
template <>
inline constexpr auto names<LogFormat> = name_list("text", "json");

/// Sends spdlog's default logger to standard error.
void start_logging(LogLevel level, LogFormat format);

/// Writes what is queued, then logs directly, so that a last line is never lost or filtered out.
void stop_logging(LogFormat format);

}  // namespace ttt
