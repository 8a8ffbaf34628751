#include "tournament/standings.hpp"

#include <algorithm>
#include <tuple>

namespace ttt {
namespace {

Placement placement_of(const Tournament& tournament, std::size_t place) {
  Placement line{&tournament.entrants[place]};
  for (std::size_t opponent = 0; opponent < tournament.entrants.size(); ++opponent) {
    const Rivalry rivalry = tournament.rivalry(place, opponent);
    line.wins += rivalry.wins;
    line.draws += rivalry.draws;
    line.losses += rivalry.losses;
  }
  for (const GameInPlay& game : tournament.in_play) {
    if (game.has(line.entrant->number)) line.room = game.room;
  }
  return line;
}

}  // namespace

TournamentStatus status_of(const Tournament& tournament) {
  if (tournament.has_stopped && tournament.in_play.empty()) return TournamentStatus::finished;
  return tournament.has_started ? TournamentStatus::playing : TournamentStatus::open;
}

std::vector<Placement> standings_of(const Tournament& tournament) {
  std::vector<Placement> table;
  table.reserve(tournament.entrants.size());
  for (std::size_t place = 0; place < tournament.entrants.size(); ++place)
    table.push_back(placement_of(tournament, place));
  std::ranges::sort(table, {}, [](const Placement& line) {
    return std::tuple(-static_cast<int>(line.half_points()), line.wins + line.draws + line.losses,
                      line.entrant->number);
  });
  for (std::size_t index = 0; index < table.size(); ++index) {
    const bool is_level = index > 0 && table[index].half_points() == table[index - 1].half_points();
    table[index].rank = is_level ? table[index - 1].rank : index + 1;
  }
  return table;
}

}  // namespace ttt
