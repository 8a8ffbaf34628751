#include "hub/pairing/tournaments.hpp"

#include <utility>

#include "protocol/text.hpp"

namespace ttt {
namespace {

/// Clients poll the table, and a tournament that stays in memory need not be read and encoded again for each.
constexpr std::size_t idle_tournaments_kept = 64;

/// Answers with the table, and with `token` if that is not empty.
void reply(Session& session, const TournamentJob::Result& result, std::string_view token = {}) {
  const auto* shown = std::get_if<TournamentJob::Shown>(&result);
  if (shown == nullptr) return session.refuse(std::get<Error>(result));
  session.reply(shown->table.for_reader(session.request_id, token, shown->entrant));
}

}  // namespace

Tournaments::Tournaments(const Services& services, Rooms& rooms, AddressLimits& limits)
    : services_(services),
      limits_(limits),
      residents_(services, tournament_lanes, idle_tournaments_kept,
                 [&](const std::string& code, std::function<void()> on_idle) {
                   return std::make_unique<LoadedTournament>(code, services, rooms, limits, std::move(on_idle));
                 }) {}

LoadedTournament& Tournaments::loaded(const std::string& code) {
  return static_cast<LoadedTournament&>(residents_.loaded(code));
}

void Tournaments::handle(const SessionPtr& session, const CreateTournament& request) {
  const auto refusal = limits_.charge_new_room(session->address, services_.is_store_nearly_full());
  if (refusal) return session->refuse(*refusal);
  const std::string token = services_.random.token();
  open(session, open_tournament(request.terms, hash_token(token), services_.policy), token);
}

void Tournaments::open(const SessionPtr& session, const Tournament& tournament, const std::string& token) {
  const auto done = [this, session, tournament, token](const TournamentJob::Result& result) {
    std::holds_alternative<LostRace>(result) ? open(session, tournament, token) : reply(*session, result, token);
  };
  loaded(services_.random.room_code()).submit({tournament, session->address, done});
}

void Tournaments::handle(const SessionPtr& session, const Enter& request) {
  // An entrant takes about as much of the store as a past game does.
  limits_.after_booked_wait(session, limits_.book_new_game(session->address, false),
                            [this, session, request] { enrol(session, request); });
}

void Tournaments::enrol(const SessionPtr& session, const Enter& request) {
  const std::string token = request.token ? *request.token : services_.random.token();
  const Enrol command{.newcomer = {request.name, hash_token(token)},
                      .must_have_entered = limits_.check_misses(session->address).has_value()};
  const auto done = [session, token](const TournamentJob::Result& result) { reply(*session, result, token); };
  find(request.tournament, request.token.has_value(), {TournamentCommand(command), session->address, done});
}

void Tournaments::handle(const SessionPtr& session, const Manage& request) {
  const Organise organise{hash_token(request.token), request.action, request.entrant};
  const auto done = [session](const TournamentJob::Result& result) { reply(*session, result); };
  find(request.tournament, true, {TournamentCommand(organise), session->address, done});
}

void Tournaments::handle(const SessionPtr& session, const TournamentMatch& request) {
  seek(request.tournament, {.session = session, .token = request.token});
}

void Tournaments::seek(const std::string& typed_code, const Seeker& seeker) {
  const auto done = [this, typed_code, seeker](const TournamentJob::Result& result) {
    if (const auto* error = std::get_if<Error>(&result)) return seeker.session->refuse(*error);
    const auto* postponed = std::get_if<TournamentJob::Postponed>(&result);
    if (postponed == nullptr) return;
    limits_.after_booked_wait(seeker.session, postponed->wait, [this, typed_code, seeker] {
      seek(typed_code, {.session = seeker.session, .token = seeker.token, .paid_for_room = true});
    });
  };
  find(typed_code, true, {seeker, seeker.session->address, done});
}

void Tournaments::look(std::string_view typed_code, const Address& address, Done done) {
  find(typed_code, false, {Look{}, address, std::move(done)});
}

void Tournaments::discard(std::string_view typed_code, const std::function<void(std::optional<Error>)>& done) {
  const auto code = read_room_code(typed_code);
  if (!code) return services_.loop.post([done] { done(no_such_tournament()); });
  const auto on_result = [done](const TournamentJob::Result& result) {
    const auto* error = std::get_if<Error>(&result);
    done(error != nullptr ? std::optional(*error) : std::nullopt);
  };
  loaded(*code).submit({TournamentCommand(Discard{}), {}, on_result});
}

void Tournaments::report(const std::string& code, const std::string& room, std::optional<PastGame> game) {
  loaded(code).report(room, std::move(game));
}

void Tournaments::find(std::string_view typed_code, bool has_token, TournamentJob job) {
  const auto refuse = [&](Error error) {
    services_.loop.post([done = std::move(job.done), error = std::move(error)] { done(error); });
  };
  const auto limited = limits_.check_misses(job.address);
  if (limited && !has_token) return refuse(*limited);

  job.done = [this, address = job.address, limited, done = std::move(job.done)](const TournamentJob::Result& result) {
    const auto* error = std::get_if<Error>(&result);
    error != nullptr ? done(limits_.after_look_up(address, limited, *error)) : done(result);
  };
  const auto code = read_room_code(typed_code);
  if (!code) return refuse(no_such_tournament());
  loaded(*code).submit(std::move(job));
}

}  // namespace ttt
