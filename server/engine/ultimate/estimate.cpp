#include "engine/ultimate/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ttt::ultimate {
namespace {

/// In the order of `features_of`. `ttt-engine fit` prints them.
// NOLINTNEXTLINE(modernize-use-std-numbers): a fitted weight is near the root of two only by chance.
constexpr Features plain_weights{0.070F, 4.883F, -1.700F, -4.145F, 1.415F, 0.742F, 0.197F, -0.401F, 0.611F, -0.117F};
constexpr Features majority_weights{0.464F,  5.715F, -2.114F, -4.133F, 0.758F, 0.993F, 0.547F,
                                    -0.371F, 0.596F, -0.147F, -0.026F, 3.171F, -0.268F};

/// A table is quicker than std::popcount on a processor that may lack the instruction.
float count_of(Squares squares) {
  static constexpr auto counts = grid::tabulate([](Squares each) { return static_cast<float>(std::popcount(each)); });
  return counts[squares];
}

/// How strong a claim one side has to a small board, for every way to mark it: 1 once it has won the
/// board, and 0 once it cannot.
class Claims {
 public:
  /// It counts down, so a board is worked out after all those that have one more mark.
  Claims() {
    for (int own = grid::all_squares; own >= 0; --own) {
      for (int opposing = grid::all_squares; opposing >= 0; --opposing) {
        if ((own & opposing) == 0) work_out(static_cast<Squares>(own), static_cast<Squares>(opposing));
      }
    }
    // The fit to played games is closer when weak claims count for less.
    for (float& claim : table_) claim *= std::sqrt(claim);
  }

  [[nodiscard]] float of(Squares own, Squares opposing) const { return table_[index(own, opposing)]; }

 private:
  /// Each move that a claim still needs makes it worth this much less.
  static constexpr float delay = 0.96F;

  static constexpr auto in_base_three = grid::tabulate([](Squares squares) {
    unsigned number = 0;
    for (std::size_t square = 0; square < grid::size; ++square) number = number * 3 + ((squares >> square) & 1U);
    return static_cast<std::uint16_t>(number);
  });

  static std::size_t index(Squares own, Squares opposing) { return in_base_three[own] + 2U * in_base_three[opposing]; }

  /// Either side may be the next to play in a board. Half of the time it can afford its best square,
  /// and otherwise it takes any.
  void work_out(Squares own, Squares opposing) {
    const auto free = static_cast<Squares>(grid::all_squares ^ own ^ opposing);
    if (grid::has_line(own)) table_[index(own, opposing)] = 1;
    if (grid::has_line(own) || grid::has_line(opposing) || free == 0) return;
    float best = 0;
    float worst = 1;
    float total = 0;
    for_each_in(free, [&](std::size_t square) {
      const float if_taken = of(own | grid::only(square), opposing);
      const float if_lost = of(own, opposing | grid::only(square));
      best = std::max(best, if_taken);
      worst = std::min(worst, if_lost);
      total += if_taken + if_lost;
    });
    table_[index(own, opposing)] = delay * (best + worst + total / count_of(free)) / 4;
  }

  std::array<float, in_base_three[grid::all_squares] * 2 + 1> table_{};
};

/// Over the eight lines of boards, the sum of the products of a side's claims to them.
float prospects(const std::array<float, grid::size>& claims) {
  const auto [a, b, c, d, e, f, g, h, i] = claims;
  return e * (a * i + c * g + b * h + d * f) + a * (b * c + d * g) + i * (c * f + g * h);
}

float one_if(bool condition) { return condition ? 1 : 0; }

/// What a lead in boards is worth grows as lines become unlikely, and as fewer boards are left to change it.
std::array<float, 3> tie_break_features(const Bitboard& position, float lead_in_claims, float prospects_of_a_line) {
  const float no_line = 1 / (1 + 4 * prospects_of_a_line);
  const float lateness = 1 / std::sqrt(count_of(position.open()));
  const float lead = count_of(position.won_by(position.turn())) - count_of(position.won_by(other(position.turn())));
  return {lead_in_claims, lead_in_claims * no_line * lateness, lead * no_line * lateness};
}

}  // namespace

Features features_of(const Bitboard& position) {
  static const Claims claims;
  const Mark mover = position.turn();
  const Mark opponent = other(mover);
  std::array<float, grid::size> own_claims{};
  std::array<float, grid::size> opposing_claims{};
  for (std::size_t board = 0; board < grid::size; ++board) {
    own_claims[board] = claims.of(position.marks_of(mover, board), position.marks_of(opponent, board));
    opposing_claims[board] = claims.of(position.marks_of(opponent, board), position.marks_of(mover, board));
  }
  const float own = prospects(own_claims);
  const float opposing = prospects(opposing_claims);

  Boards destinations = 0;
  float best_capture = 0;
  for_each_in(position.playable(), [&](std::size_t board) { destinations |= position.free_in(board); });
  for_each_in(position.playable() & position.threats_of(mover), [&](std::size_t board) {
    auto own_after = own_claims;
    auto opposing_after = opposing_claims;
    own_after[board] = 1;
    opposing_after[board] = 0;
    best_capture = std::max(best_capture, prospects(own_after) - own + opposing - prospects(opposing_after));
  });
  const Boards safe_destinations = destinations & position.open() & ~position.threats_of(opponent);
  const Boards dangers = position.deciders_of(opponent);
  const bool chooses_board = count_of(position.playable()) > 1;

  Features features{1,  // What it is worth to have the move.
                    own,
                    std::sqrt(own),
                    opposing,
                    std::sqrt(opposing),
                    one_if(chooses_board) * (own + opposing),
                    best_capture,
                    one_if(dangers != 0),
                    one_if((dangers & position.playable()) != 0),
                    1 / (1 + count_of(safe_destinations))};
  if (position.counts_boards()) {
    const float lead = std::accumulate(own_claims.begin(), own_claims.end(), 0.0F) -
                       std::accumulate(opposing_claims.begin(), opposing_claims.end(), 0.0F);
    const auto tie_break = tie_break_features(position, lead, own + opposing);
    std::ranges::copy_backward(tie_break, features.end());
  }
  return features;
}

/// The curve is made with a square root, which every machine rounds alike, unlike an exponential.
float expected_result(const Features& features, const Features& weights) {
  const float sum = std::inner_product(features.begin(), features.end(), weights.begin(), 0.0F);
  return (1 + sum / std::sqrt(1 + sum * sum)) / 2;
}

float estimate(const Bitboard& position) {
  return expected_result(features_of(position), position.counts_boards() ? majority_weights : plain_weights);
}

}  // namespace ttt::ultimate
