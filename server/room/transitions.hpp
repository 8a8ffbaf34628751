#pragma once

#include "room/change.hpp"
#include "room/context.hpp"

// The steps that requests and the passing of time share. Their callers have checked that they are allowed.
namespace ttt::transitions {

/// A copy of `room` in which to make a change that clients are to see.
[[nodiscard]] Change next_version(const Room& room, const Context& context);

void start_game(Change& change, Instant now);
/// Starts a per-move clock that was waiting for the host, if the host is now there.
void start_clock_for_host(Room& room, Instant now);
void clear_wishes(Room& room, Wish wish);

/// The mover's clock is charged up to `arrived`, and the opponent's starts now.
[[nodiscard]] Change after_move(const Room& room, Cell cell, Instant arrived, const Context& context);
[[nodiscard]] Change after_forfeit(const Room& room, Mark loser, Reason reason, const Context& context);
/// Takes back the last `plies` moves.
[[nodiscard]] Change after_undo(const Room& room, std::size_t plies, const Context& context);

/// When the side to move runs out of time. A bot never does.
[[nodiscard]] std::optional<Instant> flag_falls_at(const Room& room);

}  // namespace ttt::transitions
