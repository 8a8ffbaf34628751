#include "protocol/encode.hpp"

#include "protocol/json_writer.hpp"

namespace ttt {
namespace {

/// Leaves the object open.
JsonWriter begin_message(std::string& json, std::string_view type, const RequestId& id) {
  json.clear();
  JsonWriter write(json);
  write(R"({"type":")", Raw{type}, "\"");
  if (!id.empty()) write(R"(,"id":)", Raw{id});
  return write;
}

std::optional<Quoted> unless_empty(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(Quoted{text});
}

void write_clock(JsonWriter& write, const std::optional<Clock>& clock, Instant now) {
  if (!clock) return write("null");
  write(R"({"initial_ms":)", clock->control.initial, R"(,"increment_ms":)", clock->control.increment,  //
        R"(,"X":)", clock->left(Mark::x, now), R"(,"O":)", clock->left(Mark::o, now),                  //
        R"(,"running":)", clock->running, "}");
}

void write_player(JsonWriter& write, const Room& room, Mark mark, const Context& context) {
  const Seat seat = room.seat_of(mark);
  const Player* player = room.player(seat);
  if (player == nullptr) return write("null");
  write(R"({"name":)", unless_empty(player->name),                                     //
        R"(,"bot":)", player->bot ? std::optional(player->bot->level) : std::nullopt,  //
        R"(,"connected":)", player->connected(),                                       //
        R"(,"grace_ms":)", room.grace_left(seat, context.policy.grace, context.now),   //
        R"(,"wins":)", player->wins,                                                   //
        R"(,"wants_new_game":)", player->wants_new_game, "}");
}

}  // namespace

void encode_state_head(std::string& json, const RequestId& id, const Room& room, Role role) {
  JsonWriter write = begin_message(json, "state", id);
  switch (role) {
    case Role::host: return write(R"(,"you":)", room.mark_of(Seat::host));
    case Role::guest: return write(R"(,"you":)", room.mark_of(Seat::guest));
    case Role::both: return write(R"(,"you":"both")");
    case Role::spectator: return write(R"(,"you":"spectator")");
  }
}

void encode_state_body(std::string& json, std::string_view code, const Room& room, const Context& context) {
  const Game& game = room.game;
  const bool playing = room.status() == Status::playing;
  json.clear();
  JsonWriter write(json);
  write(R"(,"room":)", Quoted{code},                                         //
        R"(,"version":)", room.version,                                      //
        R"(,"variant":)", game.variant(),                                    //
        R"(,"game":)", room.game_number,                                     //
        R"(,"status":)", room.status(),                                      //
        R"(,"board":)", BoardOf{game},                                       //
        R"(,"moves":)", game.moves(),                                        //
        R"(,"queue":)", game.queue(),                                        //
        R"(,"turn":)", playing ? std::optional(game.turn()) : std::nullopt,  //
        R"(,"legal":)", playing ? game.legal() : CellSet{},                  //
        R"(,"vanished":)", game.vanished(),                                  //
        R"(,"next_to_vanish":)", game.next_to_vanish(),                      //
        R"(,"outcome":)", OutcomeOf{game},                                   //
        R"(,"draws":)", room.draws,                                          //
        R"(,"clock":)");
  write_clock(write, room.clock, context.now);
  write(R"(,"players":{"X":)");
  write_player(write, room, Mark::x, context);
  write(R"(,"O":)");
  write_player(write, room, Mark::o, context);
  write("}}");
}

std::string encode_joined(const RequestId& id, std::string_view code, std::string_view token) {
  std::string json;
  begin_message(json, "joined", id)(R"(,"room":)", Quoted{code}, R"(,"token":)", unless_empty(token), "}");
  return json;
}

std::string encode_left(const RequestId& id) {
  std::string json;
  begin_message(json, "left", id)("}");
  return json;
}

std::string encode_pong(const RequestId& id) {
  std::string json;
  begin_message(json, "pong", id)(R"(,"protocol":)", protocol_version, "}");
  return json;
}

std::string encode_error(const RequestId& id, const Error& error) {
  std::string json;
  JsonWriter write = begin_message(json, "error", id);
  write(R"(,"code":)", error.code);
  if (error.field) write(R"(,"field":)", Quoted{*error.field});
  if (error.retry_after) write(R"(,"retry_after_ms":)", *error.retry_after);
  write(R"(,"message":)", Quoted{error.message}, "}");
  return json;
}

}  // namespace ttt
