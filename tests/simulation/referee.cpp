#include "simulation/referee.hpp"

#include <nlohmann/json.hpp>

#include "record/room_record.hpp"

namespace ttt {
namespace {

std::uint32_t games_scored(const Room& room) {
  return room.draws + room.host.wins + (room.guest ? room.guest->wins : 0);
}

bool starts_with(std::span<const Cell> moves, std::span<const Cell> earlier) {
  return moves.size() >= earlier.size() && std::ranges::equal(moves.first(earlier.size()), earlier);
}

}  // namespace

void insist(bool kept, const char* promise) {
  if (!kept) throw std::runtime_error(std::string("broken promise: ") + promise);
}

void Referee::on_write(const Write& write) {
  const Room* before = stored(write.key);
  if (!write.record.exists()) {
    const bool was_seeking = before->kind == RoomKind::match && !before->guest;
    insist(was_seeking || engine_.loop.instant() >= before->active_at + policy_.lifetime(before->played),
           "a room lasts its lifetime");
    rooms_.erase(write.key);
    return;
  }
  const Room after = decode_room(write.record.body).value();
  if (before != nullptr) check_change(*before, after);
  history_.try_emplace({write.key, after.version}, after);
  rooms_[write.key] = after;
}

void Referee::check_change(const Room& before, const Room& after) {
  insist(after.version == before.version || after.version == before.version + 1, "versions never fall or skip");
  insist(after.version > before.version || after.game == before.game, "a version names one game");
  insist(!before.guest || after.guest.value().token == before.guest->token, "a seat stays with its player");
  if (!before.guest && after.guest && after.kind == RoomKind::match) ++tally["pairings"];

  const bool same_game = after.game_number == before.game_number;
  insist(!same_game || starts_with(after.game.moves(), before.game.moves()), "no move is lost");
  insist(!same_game || !before.game.outcome() || after.game == before.game, "a result is final");
  if (after.game.moves().size() > before.game.moves().size()) ++tally[before.is_bots_turn() ? "bot moves" : "moves"];

  const bool ended = after.game.outcome() && !before.game.outcome();
  insist(games_scored(after) == games_scored(before) + (ended ? 1 : 0), "each game is scored once");
  if (ended) check_ending(before, *after.game.outcome());
}

void Referee::check_ending(const Room& before, const Outcome& outcome) {
  ++tally[std::string(name_of(outcome.reason))];
  const Instant now = engine_.loop.instant();
  const Instant up_since = engine_.roster.up_since;
  if (outcome.reason == Reason::timeout) {
    const Clock& clock = before.clock.value();
    const Millis had = clock.banked[index_of(other(outcome.winner.value()))];
    insist(now >= std::max(clock.turn_began, up_since) + had, "no flag falls early, or for an outage");
  }
  if (outcome.reason == Reason::abandonment) {
    const Player& loser = before.seated(before.seat_of(other(outcome.winner.value())));
    insist(!loser.connected() && now >= std::max(loser.away_since, up_since) + policy_.grace, "a grace runs in full");
  }
}

void Referee::on_state(const nlohmann::json& state) {
  const auto code = state.at("room").get<std::string>();
  const auto version = state.at("version").get<std::uint64_t>();
  const auto committed = history_.find({code, version});
  insist(committed != history_.end(), "nothing is shown before its commit");
  const Room& room = committed->second;
  insist(state.at("game") == room.game_number && state.at("status").get<std::string>() == name_of(room.status()) &&
             std::ranges::equal(state.at("moves").get<std::vector<Cell>>(), room.game.moves()),
         "what is shown is what was committed");
  shown_[code] = std::max(shown_[code], version);
}

void Referee::on_seated(const nlohmann::json& state, const std::string& token) {
  const auto code = state.at("room").get<std::string>();
  const Room& room = history_.at({code, state.at("version").get<std::uint64_t>()});
  const Seat seat = room.seat_of(state.at("you") == "O" ? Mark::o : Mark::x);
  insist(seat_tokens_.try_emplace({code, seat}, token).first->second == token, "no seat is given twice");
}

std::uint64_t Referee::shown(const std::string& code) const {
  const auto found = shown_.find(code);
  return found == shown_.end() ? 0 : found->second;
}

const Room* Referee::stored(const std::string& code) const {
  const auto found = rooms_.find(code);
  return found == rooms_.end() ? nullptr : &found->second;
}

}  // namespace ttt
