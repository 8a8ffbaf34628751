#pragma once

#include "room/context.hpp"
#include "room/room.hpp"

// The steps that requests and the passing of time share. They check nothing: callers have.
namespace ttt::transitions {

/// A copy of `room` to make a visible change in.
[[nodiscard]] Room next_version(const Room& room, const Context& context);

void start_game(Room& room, Instant now);
void play_move(Room& room, Cell cell, Instant now);
void forfeit(Room& room, Mark loser, Reason reason, Instant now);
void clear_wishes(Room& room);

/// Ends the game if the side to move is out of time, and gives the result.
[[nodiscard]] std::optional<Room> flag_fall(const Room& room, const Context& context);

}  // namespace ttt::transitions
