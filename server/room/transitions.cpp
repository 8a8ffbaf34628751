#include "room/transitions.hpp"

namespace ttt::transitions {
namespace {

void start_turn(Room& room, Instant now) {
  // First moves are untimed, so that a host who is off sharing the link loses nothing. Strangers
  // get no such allowance, or one could hold the other up for ever.
  const bool timed = room.kind == RoomKind::match || room.game.moves().size() >= 2;
  if (room.clock && timed) room.clock->start(room.game.turn(), now);
}

void score(Room& room, const Outcome& outcome) {
  if (outcome.winner) {
    ++room.seated(room.seat_of(*outcome.winner)).wins;
  } else {
    ++room.draws;
  }
  clear_wishes(room);
}

}  // namespace

Room next_version(const Room& room, const Context& context) {
  Room next = room;
  ++next.version;
  next.active_at = context.now;
  next.up_since = context.roster.up_since;
  return next;
}

void start_game(Room& room, Instant now) {
  room.game = Game(room.game.variant());
  if (room.clock) room.clock = Clock{.control = room.clock->control};
  for (const Seat seat : both_seats) room.seated(seat).away_since = now;
  clear_wishes(room);
  start_turn(room, now);
}

void play_move(Room& room, Cell cell, Instant now) {
  room.seated(room.seat_of(room.game.turn())).wants_new_game = false;
  room.game = room.game.after(cell);
  room.played = true;
  if (room.clock) room.clock->stop(now, room.clock->control.increment);
  if (const auto& outcome = room.game.outcome()) {
    score(room, *outcome);
  } else {
    start_turn(room, now);
  }
}

void forfeit(Room& room, Mark loser, Reason reason, Instant now) {
  room.game = room.game.forfeited(loser, reason);
  if (room.clock) room.clock->stop(now);
  score(room, room.game.outcome().value());
}

void clear_wishes(Room& room) {
  for (const Seat seat : both_seats) room.seated(seat).wants_new_game = false;
}

std::optional<Room> flag_fall(const Room& room, const Context& context) {
  const auto falls_at = room.clock ? room.clock->flag_falls_at() : std::nullopt;
  if (!falls_at || context.now < *falls_at) return std::nullopt;
  Room next = next_version(room, context);
  forfeit(next, room.game.turn(), Reason::timeout, context.now);
  return next;
}

}  // namespace ttt::transitions
