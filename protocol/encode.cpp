#include "protocol/encode.hpp"

#include "protocol/json_writer.hpp"

namespace ttt {
namespace {

constexpr std::size_t usual_head_size = 64;
constexpr std::size_t usual_body_size = 640;

/// `rest` follows the type and the id, and must close the object if it is the whole message.
template <class... Rest>
void write_message(std::string& json, std::string_view type, const RequestId& id, const Rest&... rest) {
  JsonWriter(json, usual_head_size)(R"({"type":")", Raw{type}, Raw{id.empty() ? "\"" : R"(","id":)"}, Raw{id}, rest...);
}

template <class... Rest>
std::string message(std::string_view type, const RequestId& id, const Rest&... rest) {
  std::string json;
  write_message(json, type, id, rest..., "}");
  return json;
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
  std::string_view you = role == Role::both ? "both" : "spectator";
  if (role == Role::host || role == Role::guest)
    you = name_of(room.mark_of(role == Role::host ? Seat::host : Seat::guest));
  write_message(json, "state", id, R"(,"you":")", Raw{you}, "\"");
}

void encode_state_body(std::string& json, std::string_view code, const Room& room, const Context& context) {
  const Game& game = room.game;
  const bool playing = room.status() == Status::playing;
  JsonWriter write(json, usual_body_size);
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
  return message("joined", id, R"(,"room":)", Quoted{code}, R"(,"token":)", unless_empty(token));
}

std::string encode_left(const RequestId& id) { return message("left", id); }

std::string encode_pong(const RequestId& id) { return message("pong", id, R"(,"protocol":)", protocol_version); }

std::string encode_error(const RequestId& id, const Error& error) {
  std::string details;
  if (error.field) details += R"(,"field":)" + json_string(*error.field);
  if (error.retry_after) details += R"(,"retry_after_ms":)" + std::to_string(error.retry_after->count());
  return message("error", id, R"(,"code":)", error.code, Raw{details}, R"(,"message":)", Quoted{error.message});
}

}  // namespace ttt
