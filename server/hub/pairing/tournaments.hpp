#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "hub/pairing/loaded_tournament.hpp"
#include "protocol/request.hpp"

namespace ttt {

/// The way to any tournament. It turns requests into jobs, and holds those who name a code to the limit on guessing.
class Tournaments {
 public:
  using Done = decltype(TournamentJob::done);

  Tournaments(const Services& services, Rooms& rooms, AddressLimits& limits);

  void handle(const SessionPtr& session, const CreateTournament& request);
  void handle(const SessionPtr& session, const Enter& request);
  void handle(const SessionPtr& session, const Manage& request);
  void handle(const SessionPtr& session, const TournamentMatch& request);

  void look(std::string_view typed_code, const Address& address, Done done);
  /// For operators, who are under no limit. `done` is given the refusal, if there is one.
  void discard(std::string_view typed_code, const std::function<void(std::optional<Error>)>& done);
  /// The game in one of its rooms has ended, or, with no game, that room has gone.
  void report(const std::string& code, const std::string& room, std::optional<PastGame> game);

  void stop_sweeping() { residents_.stop_sweeping(); }

 private:
  [[nodiscard]] LoadedTournament& loaded(const std::string& code);
  void open(const SessionPtr& session, const Tournament& tournament, const std::string& token);
  void enrol(const SessionPtr& session, const Enter& request);
  void seek(const std::string& typed_code, const Seeker& seeker);
  /// `has_token` is for a job that succeeds only with a valid token, which the limit on guessing lets through.
  void find(std::string_view typed_code, bool has_token, TournamentJob job);

  const Services& services_;
  AddressLimits& limits_;
  Residents residents_;
};

}  // namespace ttt
