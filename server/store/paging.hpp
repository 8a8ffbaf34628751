#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "store/store.hpp"

// What the stores share for listing rooms page by page.
namespace ttt {

/// `bytes` in hexadecimal, which is safe in a URL.
[[nodiscard]] std::string to_cursor(std::string_view bytes);

/// The reverse of `to_cursor`. It accepts any text, and reads it as far as it is hexadecimal.
[[nodiscard]] std::string from_cursor(std::string_view cursor);

/// For stores that list in the order of keys. `rooms` has one more than `limit` if another page follows,
/// and that page starts at the extra room's key.
[[nodiscard]] RoomPage page_of(std::vector<Write> rooms, std::size_t limit);

}  // namespace ttt
