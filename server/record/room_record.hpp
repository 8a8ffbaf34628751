#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "room/context.hpp"
#include "room/room.hpp"
#include "store/store.hpp"

// A room as the stores hold it. These bytes are released: every later version must read them.
namespace ttt {

[[nodiscard]] std::string encode_room(const Room& room);

/// Nothing, if the bytes are damaged or describe a room that play could not have reached.
[[nodiscard]] std::optional<Room> decode_room(std::string_view body);

/// `payload` followed by its checksum.
[[nodiscard]] std::string sealed(std::string payload);

/// Under the first thing that will happen to the room with nobody asking.
[[nodiscard]] Filing filing_of(const Room& room, const RoomPolicy& policy);

}  // namespace ttt
