#include "tournament/decide.hpp"

#include <algorithm>
#include <utility>

namespace ttt {
namespace {

using Ruling = std::variant<Granted, Error>;

struct TournamentDecider {
  const Tournament& tournament;
  const RoomPolicy& policy;

  Ruling operator()(const Enrol& request) const {
    const TokenHash& token = request.newcomer.token;
    if (const auto place = tournament.place_of(token)) return Granted{.entrant = tournament.entrants[*place].number};
    if (std::ranges::count(tournament.removed, token) > 0) {
      return Error{ErrorCode::bad_token, "the organiser has removed that token's entrant"};
    }
    if (request.must_have_entered) return Error{ErrorCode::bad_token, "that token has not entered"};
    if (tournament.has_stopped) return pairing_has_stopped();
    if (tournament.entrants.size() == Tournament::most_entrants) {
      return Error{ErrorCode::tournament_full, "this tournament has 200 entrants, which is as many as one may"};
    }
    Granted granted =
        after([&](Tournament& next) { next.add_entrant(policy.names ? request.newcomer.name : "", token); });
    granted.entrant = granted.next->last_number;
    return granted;
  }

  Ruling operator()(const Organise& request) const {
    if (request.token != tournament.organiser) {
      return Error{ErrorCode::bad_token, "that token is not this tournament's organiser's"};
    }
    switch (request.action) {
      case Action::start: return start();
      case Action::remove: return remove(request.entrant);
      case Action::end: break;
    }
    return tournament.has_stopped ? Granted{} : after([](Tournament& next) { next.has_stopped = true; });
  }

  Ruling operator()(const Discard& /*discard*/) const {
    return after([](Tournament& next) { next.has_stopped = next.is_deleted = true; });
  }

  [[nodiscard]] Ruling start() const {
    if (tournament.has_started) return Granted{};
    if (tournament.has_stopped) return pairing_has_stopped();
    if (tournament.entrants.size() < 2) return Error{ErrorCode::too_few_entrants, "it takes two entrants to start"};
    return after([](Tournament& next) { next.has_started = true; });
  }

  [[nodiscard]] Ruling remove(EntrantNumber entrant) const {
    if (entrant > tournament.last_number) {
      return Error{ErrorCode::invalid_request, "entrant " + std::to_string(entrant) + " has never entered", "entrant"};
    }
    const auto place = tournament.place_of(entrant);
    return place ? after([&](Tournament& next) { next.remove_entrant(*place); }) : Granted{};
  }

  template <class Edit>
  [[nodiscard]] Granted after(Edit edit) const {
    Granted granted{tournament};
    edit(*granted.next);
    granted.next->publish();
    return granted;
  }
};

}  // namespace

Tournament open_tournament(TournamentTerms terms, const TokenHash& organiser, const RoomPolicy& policy) {
  if (!policy.names) terms.title.clear();
  return {.terms = std::move(terms), .organiser = organiser};
}

Ruling decide(const Tournament& tournament, const TournamentCommand& command, const RoomPolicy& policy) {
  return std::visit(TournamentDecider{tournament, policy}, command);
}

std::vector<std::string> rooms_to_release(const Tournament& tournament) {
  std::vector<std::string> rooms = tournament.voided;
  for (const auto& [room, entrant] : tournament.waiting) {
    if (tournament.has_stopped || !tournament.place_of(entrant)) rooms.push_back(room);
  }
  for (const GameInPlay& game : tournament.in_play) {
    if (tournament.is_deleted) rooms.push_back(game.room);
  }
  return rooms;
}

}  // namespace ttt
