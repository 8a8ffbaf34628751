#include "tournament/pairing.hpp"

#include <algorithm>

#include "tournament/decide.hpp"

namespace ttt {
namespace {

/// Entrants ask again until the start, and all of them should be playing soon after it.
constexpr Millis time_between_asks{500};

/// The entrant's games as X, less those as O.
int surplus_of_crosses(const Tournament& tournament, std::size_t place) {
  int surplus = 0;
  for (std::size_t opponent = 0; opponent < tournament.entrants.size(); ++opponent) {
    const Rivalry rivalry = tournament.rivalry(place, opponent);
    if (rivalry.games() % 2 == 1) surplus += rivalry.began ? 1 : -1;
  }
  return surplus;
}

Mark mark_against(const Tournament& tournament, std::size_t own, std::size_t opponent) {
  const Rivalry rivalry = tournament.rivalry(own, opponent);
  const bool takes_x = rivalry.games() == 0
                           ? surplus_of_crosses(tournament, own) < surplus_of_crosses(tournament, opponent)
                           : rivalry.began == (rivalry.games() % 2 == 0);
  return takes_x ? Mark::x : Mark::o;
}

/// Of the waiters whom the entrant has met least and still has to meet, the first.
const Waiter* choose_waiter(const Tournament& tournament, std::size_t place) {
  const Waiter* chosen = nullptr;
  unsigned fewest_games = tournament.terms.games_per_pair;
  for (const Waiter& waiter : tournament.waiting) {
    const auto opponent = tournament.place_of(waiter.entrant);
    if (!opponent || tournament.rivalry(place, *opponent).games() >= fewest_games) continue;
    chosen = &waiter;
    fewest_games = tournament.rivalry(place, *opponent).games();
  }
  return chosen;
}

TakeSeat seat_beside(const Tournament& tournament, std::size_t place, const Waiter& waiter) {
  const EntrantNumber entrant = tournament.entrants[place].number;
  TakeSeat seat{waiter.room, mark_against(tournament, place, tournament.place_of(waiter.entrant).value()), tournament};
  std::erase(seat.next.waiting, waiter);
  seat.next.in_play.push_back(seat.mark == Mark::x ? GameInPlay{waiter.room, entrant, waiter.entrant}
                                                   : GameInPlay{waiter.room, waiter.entrant, entrant});
  ++seat.next.games_paired;
  seat.next.publish();
  return seat;
}

}  // namespace

Placing place_entrant(const Tournament& tournament, const TokenHash& token) {
  const auto place = tournament.place_of(token);
  if (!place) return Error{ErrorCode::bad_token, "that token is not one of this tournament's entrants'"};
  const EntrantNumber entrant = tournament.entrants[*place].number;
  for (const GameInPlay& game : tournament.in_play) {
    if (game.has(entrant)) return GoBack{game.room};
  }
  if (tournament.has_stopped) return pairing_has_stopped();
  if (!tournament.has_started) {
    return Error{.code = ErrorCode::not_started,
                 .message = "the organiser has not started this tournament yet",
                 .retry_after = time_between_asks};
  }
  const auto own = std::ranges::find(tournament.waiting, entrant, &Waiter::entrant);
  if (own != tournament.waiting.end()) return GoBack{own->room};
  if (const Waiter* waiter = choose_waiter(tournament, *place)) return seat_beside(tournament, *place, *waiter);
  return Wait{};
}

}  // namespace ttt
