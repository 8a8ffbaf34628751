#include "room/settle.hpp"

#include <algorithm>

#include "engine/bot.hpp"
#include "room/transitions.hpp"

namespace ttt {
namespace {

using namespace transitions;

bool has_players_present(const Room& room) {
  return room.host.presence.any() || (room.guest && room.guest->presence.any());
}

/// Well before the room would look abandoned to other nodes.
Instant renewal_time(const Room& room, const RoomPolicy& policy) {
  return room.active_at + policy.lifetime(room.played) / 2;
}

Presence true_presence(const Player& player, Seat seat, const Attendance& here, const Context& context) {
  return player.presence.corrected(context.roster, here.seats[index_of(seat)]);
}

bool has_stale_presence(const Room& room, const Attendance& here, const Context& context) {
  return std::ranges::any_of(both_seats, [&](Seat seat) {
    const Player* player = room.player(seat);
    if (player == nullptr) return false;
    const bool wishes_while_away = player->wants_new_game && !player->connected();
    return wishes_while_away || true_presence(*player, seat, here, context) != player->presence;
  });
}

/// Gives back the time that an outage took: the turn and every grace start again from its end.
void forgive_outage(Room& room, Instant up_since) {
  if (room.clock) room.clock->turn_began = up_since;
  room.host.away_since = up_since;
  if (room.guest) room.guest->away_since = up_since;
  if (has_players_present(room)) room.active_at = std::max(room.active_at, up_since);
  room.up_since = up_since;
}

/// The room after an outage, a disconnect or the death of a node.
Room caught_up(const Room& room, const Attendance& here, const Context& context) {
  Room next = room;
  const bool after_outage = room.up_since != context.roster.up_since;
  if (after_outage) forgive_outage(next, context.roster.up_since);
  if (here.anyone || here.just_emptied) next.active_at = context.now;

  for (const Seat seat : both_seats) {
    if (room.player(seat) == nullptr) continue;
    Player& player = next.seated(seat);
    const bool was_connected = player.connected();
    player.presence = true_presence(player, seat, here, context);
    if (player.connected()) continue;
    if (was_connected && !after_outage) next.active_at = player.away_since = context.now;
    if (player.wants_new_game) {
      player.wants_new_game = false;
      next.version = room.version + 1;
    }
  }
  return next;
}

Room after_bots_move(const Room& room, const Context& context) {
  const Bot bot = room.seated(room.seat_of(room.game.turn())).bot.value();
  Room next = next_version(room, context);
  play_move(next, choose_move(room.game, bot.level, bot.varies ? bot.seed + room.game_number : bot.seed), context.now);
  return next;
}

}  // namespace

Upkeep settle(const Room& room, const Attendance& here, const Context& context) {
  if (room.is_seeking() && !true_presence(room.host, Seat::host, here, context).any()) return Expired{};

  const bool needs_renewal = here.just_emptied || (here.anyone && context.now >= renewal_time(room, context.policy));
  const bool lifetime_over = context.now >= room.active_at + context.policy.lifetime(room.played);
  if (lifetime_over && !needs_renewal && !has_players_present(room)) return Expired{};

  const bool owed_time = room.status() == Status::playing && room.up_since != context.roster.up_since;
  if (owed_time || needs_renewal || has_stale_presence(room, here, context)) return caught_up(room, here, context);
  if (room.is_bots_turn()) return after_bots_move(room, context);
  if (auto flagged = flag_fall(room, context)) return std::move(*flagged);
  return Settled{};
}

std::optional<Instant> deadline_of(const Room& room) {
  if (room.is_bots_turn()) return room.active_at;
  return room.clock ? room.clock->flag_falls_at() : std::nullopt;
}

Instant next_upkeep(const Room& room, const RoomPolicy& policy) {
  return std::min(deadline_of(room).value_or(Instant::max()), renewal_time(room, policy));
}

}  // namespace ttt
