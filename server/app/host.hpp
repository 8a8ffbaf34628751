#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

// What the program needs to know about the machine that it runs on.
namespace ttt {

/// Raises the soft limit on open files as far as it goes, and returns how many WebSockets that allows.
[[nodiscard]] std::size_t raise_connection_limit();

/// The lines that tell people where to point a browser. Programs read the first line, so its form is fixed.
[[nodiscard]] std::string describe_addresses(const std::string& host, std::uint16_t port);

}  // namespace ttt
