#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "room/room.hpp"

namespace ttt {

/// Runs from 1 in each tournament, and is never reused.
using EntrantNumber = std::uint32_t;

struct Entrant {
  EntrantNumber number = 0;
  /// Empty for no name.
  std::string name;
  TokenHash token{};

  bool operator==(const Entrant&) const = default;
};

/// The games that two entrants have finished, as one of them sees it.
struct Rivalry {
  std::uint16_t wins = 0;
  std::uint16_t draws = 0;
  std::uint16_t losses = 0;
  /// Whether this one had X in the first of them. They have taken it in turn since.
  bool began = false;

  [[nodiscard]] unsigned games() const { return 0U + wins + draws + losses; }
  [[nodiscard]] Rivalry reversed() const { return {losses, draws, wins, games() > 0 && !began}; }

  bool operator==(const Rivalry&) const = default;
};

/// A room in which an entrant waits for an opponent.
struct Waiter {
  std::string room;
  EntrantNumber entrant = 0;

  bool operator==(const Waiter&) const = default;
};

/// A game that has been paired, and not yet counted.
struct GameInPlay {
  std::string room;
  EntrantNumber x = 0;
  EntrantNumber o = 0;

  [[nodiscard]] bool has(EntrantNumber entrant) const { return entrant == x || entrant == o; }

  bool operator==(const GameInPlay&) const = default;
};

/// What an organiser chooses.
struct TournamentTerms {
  static constexpr std::uint16_t most_games_per_pair = 500;

  /// Empty for no title.
  std::string title;
  Variant variant = default_variant;
  TimeControl clock;
  /// X wins two of the variants by force, so by default each has it once.
  std::uint16_t games_per_pair = 2;

  bool operator==(const TournamentTerms&) const = default;
};

/// Everything that is stored about a tournament, but for its finished games, which are in its history. So its size,
/// and the work of changing it, follow the number of entrants and not the number of games.
struct Tournament {
  static constexpr std::size_t most_entrants = 200;
  static constexpr std::uint32_t most_games = 20'000;

  TournamentTerms terms;
  TokenHash organiser{};
  /// Counts the changes to the table. Who is waiting is not among them.
  std::uint64_t version = 1;
  bool has_started = false;
  /// There will be no more pairing.
  bool has_stopped = false;
  /// It is gone for everyone, and its record stays only until it has released its rooms.
  bool is_deleted = false;
  Instant active_at;

  /// By number.
  std::vector<Entrant> entrants;
  EntrantNumber last_number = 0;
  /// The tokens of the latest entrants to be removed, so that their clients do not simply enter again.
  std::vector<TokenHash> removed;
  /// One for each pair of entrants, as the later of the two sees it. The table is derived from these alone.
  std::vector<Rivalry> rivalries;

  /// Whoever has waited longest is first.
  std::vector<Waiter> waiting;
  std::vector<GameInPlay> in_play;
  /// Rooms whose game no longer counts, until they have been told whose seat to close.
  std::vector<std::string> voided;
  /// These two include games that no longer count.
  std::uint32_t games_paired = 0;
  std::uint32_t games_in_history = 0;

  /// An entrant's place in `entrants`. The calls below take such places.
  [[nodiscard]] std::optional<std::size_t> place_of(EntrantNumber number) const;
  [[nodiscard]] std::optional<std::size_t> place_of(const TokenHash& token) const;

  [[nodiscard]] Rivalry rivalry(std::size_t own, std::size_t opponent) const;
  void set_rivalry(std::size_t own, std::size_t opponent, Rivalry rivalry);

  void add_entrant(std::string name, const TokenHash& token);
  /// Their games, past or in play, then count for nobody.
  void remove_entrant(std::size_t place);

  /// The games that count.
  [[nodiscard]] std::size_t games_played() const;
  /// Those in play, and those that are still to be paired.
  [[nodiscard]] std::size_t games_remaining() const;
  [[nodiscard]] Standing standing() const { return games_paired > 0 ? Standing::friends : Standing::unplayed; }

  /// Follows every change that shows in the table. Pairing stops here once there is nothing left to play.
  void publish();

  bool operator==(const Tournament&) const = default;
};

}  // namespace ttt
