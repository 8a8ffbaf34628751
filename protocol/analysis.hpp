#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "room/error.hpp"

namespace ttt {

/// The JSON that values every option in every position of a game. `moves` is a list such as
/// "4,0,8", and either argument may be empty.
[[nodiscard]] std::variant<std::string, Error> analyse(std::string_view variant, std::string_view moves);

}  // namespace ttt
