#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "room/room.hpp"

namespace ttt {

/// What the sender believed. If the room differs, the request is stale.
struct Guards {
  std::optional<std::uint64_t> game;
  std::optional<std::uint64_t> ply;
  std::optional<std::uint64_t> undos;

  bool operator==(const Guards&) const = default;
};

struct Move {
  Cell cell = 0;
  bool operator==(const Move&) const = default;
};
struct Resign {
  bool operator==(const Resign&) const = default;
};
struct Claim {
  bool operator==(const Claim&) const = default;
};
struct NewGame {
  bool accept = true;
  bool operator==(const NewGame&) const = default;
};
struct Undo {
  /// Empty to ask for one. Otherwise, the answer to the opponent's wish.
  std::optional<bool> accept;
  bool operator==(const Undo&) const = default;
};
struct React {
  Reaction reaction = Reaction::hello;
  bool operator==(const React&) const = default;
};

/// Something that only a seated player may do.
struct Play {
  std::variant<Move, Resign, Claim, NewGame, Undo, React> action;
  Guards guards{};

  bool operator==(const Play&) const = default;
};

struct Newcomer {
  std::string name;
  TokenHash token{};
};

/// Takes the free seat, or the seat that the token already holds.
struct Sit {
  Newcomer newcomer;
  /// Only quick match may fill a seeker's room.
  bool by_match = false;
  /// A tournament gives out the marks once it knows both players.
  std::optional<Mark> mark{};
};

/// Returns to the seat that the token holds.
struct Return {
  TokenHash token{};
};

/// Asks for the state and changes nothing.
struct Look {};

/// From the room's tournament, which has counted its game.
struct Counted {};
/// From the room's tournament, which is done with it. A waiting room goes, and any other becomes an ordinary one.
struct Release {};
/// From the room's tournament, which has removed the entrants with these tokens. Their seat loses its token and its
/// name.
struct Expel {
  std::vector<TokenHash> tokens;
};

using Command = std::variant<Play, Sit, Return, Look, Counted, Release, Expel>;

/// How a new room starts, with every random choice already made.
struct Setup {
  RoomKind kind = RoomKind::friends;
  Variant variant = default_variant;
  Newcomer host;
  Mark host_mark = Mark::x;
  std::optional<Bot> bot;
  std::optional<TimeControl> time_control;
  bool correspondence = false;
  std::string tournament{};
};

}  // namespace ttt
