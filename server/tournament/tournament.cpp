#include "tournament/tournament.hpp"

#include <algorithm>
#include <utility>

namespace ttt {
namespace {

/// Each entrant's rivalries with all earlier ones lie together, so a newcomer's go at the end.
std::size_t rivalry_index(std::size_t one, std::size_t another) {
  const auto [earlier, later] = std::minmax(one, another);
  return later * (later - 1) / 2 + earlier;
}

template <class Value>
std::optional<std::size_t> place_among(const std::vector<Entrant>& entrants, const Value& value,
                                       Value Entrant::* field) {
  const auto found = std::ranges::find(entrants, value, field);
  if (found == entrants.end()) return std::nullopt;
  return static_cast<std::size_t>(found - entrants.begin());
}

}  // namespace

std::optional<std::size_t> Tournament::place_of(EntrantNumber number) const {
  return place_among(entrants, number, &Entrant::number);
}

std::optional<std::size_t> Tournament::place_of(const TokenHash& token) const {
  return place_among(entrants, token, &Entrant::token);
}

Rivalry Tournament::rivalry(std::size_t own, std::size_t opponent) const {
  if (own == opponent) return {};
  const Rivalry stored = rivalries[rivalry_index(own, opponent)];
  return own > opponent ? stored : stored.reversed();
}

void Tournament::set_rivalry(std::size_t own, std::size_t opponent, Rivalry rivalry) {
  rivalries[rivalry_index(own, opponent)] = own > opponent ? rivalry : rivalry.reversed();
}

void Tournament::add_entrant(std::string name, const TokenHash& token) {
  rivalries.resize(rivalries.size() + entrants.size());
  entrants.push_back({++last_number, std::move(name), token});
}

void Tournament::remove_entrant(std::size_t place) {
  std::vector<Rivalry> kept;
  for (std::size_t later = 0; later < entrants.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      if (later != place && earlier != place) kept.push_back(rivalry(later, earlier));
    }
  }
  rivalries = std::move(kept);

  const auto entrant = entrants.begin() + static_cast<std::ptrdiff_t>(place);
  const auto game = std::ranges::find_if(in_play, [&](const GameInPlay& each) { return each.has(entrant->number); });
  if (game != in_play.end()) {
    voided.push_back(game->room);
    in_play.erase(game);
  }
  if (removed.size() == most_entrants) removed.erase(removed.begin());
  removed.push_back(entrant->token);
  entrants.erase(entrant);
}

std::size_t Tournament::games_played() const {
  std::size_t games = 0;
  for (const Rivalry& each : rivalries) games += each.games();
  return games;
}

std::size_t Tournament::games_remaining() const {
  if (has_stopped) return in_play.size();
  const std::size_t unplayed = rivalries.size() * terms.games_per_pair - games_played();
  return std::min(unplayed, in_play.size() + most_games - games_paired);
}

void Tournament::publish() {
  ++version;
  if (has_started && (games_paired == most_games || games_remaining() == 0)) has_stopped = true;
}

}  // namespace ttt
