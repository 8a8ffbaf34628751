#include "protocol/table.hpp"

#include "protocol/json_writer.hpp"
#include "protocol/state.hpp"
#include "tournament/standings.hpp"

namespace ttt {
namespace {

void write_placement(JsonWriter& write, const Placement& line, const RoomPolicy& policy) {
  write(R"({"entrant":)", line.entrant->number,                                                 //
        R"(,"name":)", text_or_nothing(shown_name(line.entrant->name, policy)),                 //
        R"(,"rank":)", line.rank,                                                               //
        R"(,"points":)", line.half_points() / 2, Raw{line.half_points() % 2 == 1 ? ".5" : ""},  //
        R"(,"wins":)", line.wins,                                                               //
        R"(,"draws":)", line.draws,                                                             //
        R"(,"losses":)", line.losses,                                                           //
        R"(,"room":)", text_or_nothing(line.room), "}");
}

}  // namespace

TableMessage::TableMessage(std::string_view code, const Tournament& tournament, const RoomPolicy& policy) {
  const TournamentTerms& terms = tournament.terms;
  JsonWriter write;
  write(R"(,"tournament":)", Quoted{code},                                 //
        R"(,"version":)", tournament.version,                              //
        R"(,"title":)", text_or_nothing(shown_name(terms.title, policy)),  //
        R"(,"variant":)", terms.variant,                                   //
        R"(,"clock":{)", terms.clock, "}",                                 //
        R"(,"games_per_pair":)", terms.games_per_pair,                     //
        R"(,"status":)", status_of(tournament),                            //
        R"(,"played":)", tournament.games_played(),                        //
        R"(,"remaining":)", tournament.games_remaining(),                  //
        R"(,"entrants":)");
  write.list(standings_of(tournament), [&](const Placement& line) { write_placement(write, line, policy); });
  write("}");
  shared_ = write.text();
}

std::string TableMessage::for_reader(const RequestId& id, std::string_view token, EntrantNumber you) const {
  JsonWriter write;
  write(R"({"type":"tournament")");
  if (!id.empty()) write(R"(,"id":)", Raw{id});
  if (!token.empty()) write(R"(,"token":)", Quoted{token});
  if (you != 0) write(R"(,"you":)", you);
  return write.text() + shared_;
}

}  // namespace ttt
