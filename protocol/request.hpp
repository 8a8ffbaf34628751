#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "room/command.hpp"
#include "tournament/decide.hpp"

namespace ttt {

inline constexpr int protocol_version = 1;

/// A request's `id` as JSON text, ready to be sent back; empty for none.
using RequestId = std::string;

enum class MarkChoice : std::uint8_t { x, o, random };
template <>
inline constexpr auto names<MarkChoice> = name_list("X", "O", "random");

enum class Opponent : std::uint8_t { a_friend, self, bot };
template <>
inline constexpr auto names<Opponent> = name_list("friend", "self", "bot");

struct Create {
  Variant variant = default_variant;
  std::string name;
  MarkChoice mark = MarkChoice::x;
  Opponent opponent = Opponent::a_friend;
  Level level = Level::medium;
  std::optional<std::uint32_t> seed;
  std::optional<TimeControl> clock;
  bool correspondence = false;

  bool operator==(const Create&) const = default;
};

struct Join {
  std::string room;
  std::string name;
  std::optional<std::string> token;

  bool operator==(const Join&) const = default;
};

struct Resume {
  std::string room;
  std::string token;

  bool operator==(const Resume&) const = default;
};

struct Watch {
  std::string room;
  bool operator==(const Watch&) const = default;
};

struct Match {
  Variant variant = default_variant;
  std::string name;
  std::optional<std::string> token{};

  bool operator==(const Match&) const = default;
};

struct CreateTournament {
  TournamentTerms terms;
  bool operator==(const CreateTournament&) const = default;
};

struct Enter {
  std::string tournament;
  std::string name;
  std::optional<std::string> token;

  bool operator==(const Enter&) const = default;
};

struct Manage {
  std::string tournament;
  std::string token;
  Action action = Action::start;
  EntrantNumber entrant = 0;

  bool operator==(const Manage&) const = default;
};

/// A `match` that names a tournament.
struct TournamentMatch {
  std::string tournament;
  std::string token;

  bool operator==(const TournamentMatch&) const = default;
};

using TournamentRequest = std::variant<CreateTournament, Enter, Manage, TournamentMatch>;

struct Sync {
  bool operator==(const Sync&) const = default;
};
struct Leave {
  bool operator==(const Leave&) const = default;
};
struct Ping {
  bool operator==(const Ping&) const = default;
};

/// `Play` is `move`, `resign`, `claim`, `new_game`, `undo` and `react`.
using Request = std::variant<Create, Join, Resume, Watch, Match, TournamentRequest, Play, Sync, Leave, Ping>;

}  // namespace ttt
