#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "room/command.hpp"
#include "room/error.hpp"
#include "tournament/tournament.hpp"

// What entrants, organisers and operators can ask of a tournament. All of it is pure.
namespace ttt {

/// Enters, or gives back the entrant that the token already is.
struct Enrol {
  Newcomer newcomer;
  /// Set for an address that has guessed too many codes, which may only come back.
  bool must_have_entered = false;
};

enum class Action : std::uint8_t { start, end, remove };
template <>
inline constexpr auto names<Action> = name_list("start", "end", "remove");

struct Organise {
  TokenHash token{};
  Action action = Action::start;
  /// Whom to remove.
  EntrantNumber entrant = 0;
};

/// An operator's deletion, or expiry.
struct Discard {};

using TournamentCommand = std::variant<Enrol, Organise, Discard>;

struct Granted {
  /// Empty if the command changes nothing.
  std::optional<Tournament> next{};
  /// The sender's number, if they are an entrant.
  EntrantNumber entrant = 0;
};

[[nodiscard]] Tournament open_tournament(TournamentTerms terms, const TokenHash& organiser, const RoomPolicy& policy);

[[nodiscard]] std::variant<Granted, Error> decide(const Tournament& tournament, const TournamentCommand& command,
                                                  const RoomPolicy& policy);

/// The rooms that it still lists and has no more use for.
[[nodiscard]] std::vector<std::string> rooms_to_release(const Tournament& tournament);

[[nodiscard]] inline Error pairing_has_stopped() {
  return {ErrorCode::tournament_over, "this tournament pairs no more games"};
}

}  // namespace ttt
