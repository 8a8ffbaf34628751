#include "room/decide.hpp"

#include <string>

#include "room/transitions.hpp"

namespace ttt {
namespace {

using std::to_string;
using namespace transitions;

constexpr TimeControl match_time_control{std::chrono::seconds(60), std::chrono::seconds(2)};

Player player_for(const Newcomer& newcomer, const Context& context) {
  Player player{.name = newcomer.name, .token = newcomer.token};
  player.presence.add(context.roster.self);
  return player;
}

/// One command's view of the room: an overload for each thing that can be asked.
struct Decider {
  const Room& room;
  Role role;
  const Context& context;

  Decision operator()(const Look& /*look*/) const { return Accepted{role, std::nullopt}; }

  Decision operator()(const Return& request) const {
    const auto held = room.role_of(request.token);
    if (!held) return Error{ErrorCode::bad_token, "that token holds no seat in this room"};
    Room next = room;
    for (const Seat seat : both_seats) {
      if (holds(*held, seat)) next.seated(seat).presence.add(context.roster.self);
    }
    if (next == room) return Accepted{*held, std::nullopt};
    next.active_at = context.now;
    next.up_since = context.roster.up_since;
    return Accepted{*held, std::move(next)};
  }

  Decision operator()(const Sit& request) const {
    if (room.role_of(request.newcomer.token)) return (*this)(Return{request.newcomer.token});
    if (room.guest) return Error{ErrorCode::room_full, "both seats are taken; you can still watch"};
    if (request.by_match != (room.kind == RoomKind::match)) {
      return Error{ErrorCode::room_full, "the free seat is kept for quick match"};
    }
    Room next = next_version(room, context);
    next.guest = player_for(request.newcomer, context);
    start_game(next, context.now);
    return Accepted{Role::guest, std::move(next)};
  }

  Decision operator()(const Play& play) const {
    if (role == Role::spectator) return Error{ErrorCode::not_a_player, "spectators can only watch"};
    if (auto stale = check(play.guards)) return *stale;
    if (room.status() == Status::waiting) {
      return Error{ErrorCode::not_playing, "the game has not started: a seat is still free"};
    }
    // The flag counts from when it fell, not from when a timer noticed.
    const bool over = room.status() == Status::finished || flag_fall(room, context);
    if (over && !std::holds_alternative<NewGame>(play.action)) {
      return Error{ErrorCode::not_playing, "the game is over; send new_game to play again"};
    }
    return std::visit(*this, play.action);
  }

  Decision operator()(const Move& move) const {
    const Mark turn = room.game.turn();
    if (own_seat() != room.seat_of(turn)) {
      return Error{ErrorCode::not_your_turn, "it is " + std::string(name_of(turn)) + "'s turn"};
    }
    if (!room.game.legal().contains(move.cell)) {
      return Error{ErrorCode::cell_taken, "cell " + to_string(move.cell) + " is already marked"};
    }
    Room next = next_version(room, context);
    play_move(next, move.cell, context.now);
    return Accepted{role, std::move(next)};
  }

  Decision operator()(const Resign& /*resign*/) const { return lost_by(own_seat(), Reason::resignation); }

  Decision operator()(const Claim& /*claim*/) const {
    const Seat opponent = other(own_seat());
    const auto grace = room.grace_left(opponent, context.policy.grace, context.now);
    if (!grace) return Error{ErrorCode::cannot_claim, "your opponent is connected"};
    if (*grace > Millis::zero()) {
      return Error{ErrorCode::cannot_claim, "your opponent has " + to_string(grace->count()) + " ms left to return"};
    }
    return lost_by(opponent, Reason::abandonment);
  }

  Decision operator()(const NewGame& request) const {
    const bool i_wish = room.seated(own_seat()).wants_new_game;
    const bool they_wish = room.seated(other(own_seat())).wants_new_game;
    if (request.accept ? i_wish : !i_wish && !they_wish) return Accepted{role, std::nullopt};

    Room next = next_version(room, context);
    if (!request.accept) {
      clear_wishes(next);
    } else if (they_wish || room.kind == RoomKind::bot || room.kind == RoomKind::self) {
      ++next.game_number;
      if (room.kind != RoomKind::self) next.host_mark = other(room.host_mark);
      start_game(next, context.now);
    } else {
      next.seated(own_seat()).wants_new_game = true;
    }
    return Accepted{role, std::move(next)};
  }

  /// Whoever holds both seats acts for the side to move.
  [[nodiscard]] Seat own_seat() const {
    if (role == Role::both) return room.seat_of(room.game.turn());
    return role == Role::host ? Seat::host : Seat::guest;
  }

  [[nodiscard]] std::optional<Error> check(const Guards& guards) const {
    const auto differs = [](const char* name, std::uint64_t sent, std::uint64_t actual) {
      return Error{ErrorCode::stale,
                   std::string("the room is at ") + name + " " + to_string(actual) + ", not " + to_string(sent)};
    };
    if (guards.game && *guards.game != room.game_number) return differs("game", *guards.game, room.game_number);
    const std::size_t ply = room.game.moves().size();
    if (guards.ply && *guards.ply != ply) return differs("ply", *guards.ply, ply);
    return std::nullopt;
  }

  [[nodiscard]] Decision lost_by(Seat loser, Reason reason) const {
    Room next = next_version(room, context);
    forfeit(next, room.mark_of(loser), reason, context.now);
    return Accepted{role, std::move(next)};
  }
};

}  // namespace

Room open_room(const Setup& setup, const Context& context) {
  Room room{.kind = setup.kind,
            .game = Game(setup.variant),
            .host = player_for(setup.host, context),
            .host_mark = setup.kind == RoomKind::self ? Mark::x : setup.host_mark,
            .active_at = context.now,
            .up_since = context.roster.up_since};
  const auto control = setup.kind == RoomKind::match ? match_time_control : setup.time_control;
  if (control) room.clock = Clock{.control = *control};
  if (setup.kind == RoomKind::self) room.guest = player_for({.token = setup.host.token}, context);
  if (setup.kind == RoomKind::bot) room.guest = Player{.bot = setup.bot};
  if (room.guest) start_game(room, context.now);
  return room;
}

Decision decide(const Room& room, Role role, const Command& command, const Context& context) {
  return std::visit(Decider{room, role, context}, command);
}

}  // namespace ttt
