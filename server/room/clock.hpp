#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "base/time.hpp"
#include "game/rules.hpp"

namespace ttt {

struct TimeControl {
  static constexpr Millis min_initial{1'000};
  static constexpr Millis min_per_move{100};
  static constexpr Millis max_initial{86'400'000};
  static constexpr Millis max_increment{60'000};

  Millis initial{};
  Millis increment{};
  /// Every move gets the whole of `initial`, and nothing is carried over.
  bool per_move = false;

  bool operator==(const TimeControl&) const = default;
};

[[nodiscard]] inline TimeControl quick_match_clock(Variant variant) {
  return {rules_of(variant).match_initial, rules_of(variant).match_increment};
}

/// A game clock as plain data: it never ticks, and is read against a time that is passed in.
struct Clock {
  TimeControl control;
  /// What each mark had when the current turn began.
  std::array<Millis, 2> banked{control.initial, control.initial};
  std::optional<Mark> running;
  Instant turn_began;

  [[nodiscard]] Millis left(Mark mark, Instant now) const {
    const Millis bank = banked[index_of(mark)];
    return running == mark ? bank - std::clamp(now - turn_began, Millis::zero(), bank) : bank;
  }

  [[nodiscard]] std::optional<Instant> flag_falls_at() const {
    if (!running) return std::nullopt;
    return turn_began + banked[index_of(*running)];
  }

  void start(Mark mark, Instant now) {
    running = mark;
    turn_began = now;
  }

  /// Charges the running side, if any, up to `when`.
  void stop(Instant when) {
    if (running) banked[index_of(*running)] = left(*running, when);
    running.reset();
  }

  /// Stops for a move that was made at `when`, and gives the mover what a move earns.
  void stop_for_move(Instant when) {
    if (!running) return;
    Millis& bank = banked[index_of(*running)];
    stop(when);
    bank = control.per_move ? control.initial : bank + control.increment;
  }

  bool operator==(const Clock&) const = default;
};

}  // namespace ttt
