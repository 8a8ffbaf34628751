#include "engine_fit.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include "engine/ultimate/search.hpp"

namespace bench {
namespace {

using ttt::ultimate::Features;

/// The players are quick and fallible, so that a position which is easy to spoil is valued as such.
constexpr ttt::ultimate::Strength fitting_strength{.budget = 2'000, .noise = 0.05F};
/// The first moves are random, so that the games differ and some are lopsided.
constexpr std::size_t random_moves = 6;
/// How much of a position's result is taken from the next position, and not from its own search.
constexpr float hindsight = 0.85F;

struct Sample {
  Features features;
  float result;
};

void add_game(std::vector<Sample>& samples, ttt::Variant variant, std::mt19937& random) {
  const std::size_t first = samples.size();
  for (ttt::Game game(variant); !game.outcome();) {
    if (game.moves().size() < random_moves) {
      game = game.after(game.legal().nth(random() % game.legal().size()));
      continue;
    }
    const auto choice = ttt::ultimate::search(game, fitting_strength, static_cast<std::uint32_t>(random()));
    samples.push_back({features_of(ttt::ultimate::Bitboard(game)), choice.score});
    game = game.after(choice.cell);
  }
  for (std::size_t later = samples.size() - 1; later > first; --later) {
    float& result = samples[later - 1].result;
    result += hindsight * (1 - samples[later].result - result);
  }
  // The search never needs an estimate of a position that is one move from the end.
  samples.pop_back();
}

}  // namespace

/// This is stochastic gradient descent, with steps that shrink.
Features fit_weights(ttt::Variant variant, unsigned games) {
  std::mt19937 random;
  std::vector<Sample> samples;
  for (unsigned played = 0; played < games; ++played) add_game(samples, variant, random);

  Features weights{};
  for (int pass = 1; pass <= 200; ++pass) {
    const float step = 0.1F / static_cast<float>(pass);
    std::ranges::shuffle(samples, random);
    for (const auto& [features, result] : samples) {
      const float error = result - ttt::ultimate::expected_result(features, weights);
      for (std::size_t index = 0; index < weights.size(); ++index) weights[index] += step * error * features[index];
    }
  }
  return weights;
}

}  // namespace bench
