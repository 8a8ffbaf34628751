#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "engine/value.hpp"

namespace ttt {

/// The score of a win. A loss scores 0, and a draw half.
inline constexpr int full_score = 1'000;

[[nodiscard]] constexpr int score_of(Result result) { return static_cast<int>(index_of(result)) * full_score / 2; }

/// What is known of one legal move, from the side of its player.
struct Option {
  Cell cell;
  /// Its value, if that is proved. Outside the solved variants, a win or a loss may come sooner than it says.
  std::optional<Value> value{};
  /// Its expected result. Only a search gives one.
  std::optional<int> score{};

  bool operator==(const Option&) const = default;
};

/// Every legal move, in ascending order. It depends on the game alone. A search
/// stops soon after `cancelled` is set, with a result that means nothing.
[[nodiscard]] std::vector<Option> options_in(const Game& game, const std::atomic<bool>* cancelled = nullptr);

}  // namespace ttt
