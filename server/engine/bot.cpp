#include "engine/bot.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <random>
#include <vector>

#include "engine/lookahead.hpp"
#include "engine/ultimate/search.hpp"

namespace ttt {
namespace {

constexpr std::array solved_levels{Level::easy, Level::medium, Level::hard, Level::perfect};
constexpr std::array ultimate_levels{Level::easy, Level::medium, Level::hard, Level::expert};
/// These need nothing but the rules, so a variant that has no engine of its own still offers them.
constexpr std::array basic_levels{Level::easy, Level::medium};

/// A search this small takes a few microseconds, which is less than handing it to a thread.
constexpr unsigned largest_budget_without_thread = 100;

bool is_searched(Variant variant, Level level) {
  return rules_of(variant).method == Method::search_boards && level != Level::easy;
}

int rating(const Game& game, Cell cell, Level level) {
  if (level == Level::easy) return 0;
  if (level == Level::medium) return value_at_a_glance(game, cell).value_or(Value{}).rank();
  return value_of(game, cell).rank();
}

/// A random number that depends on the moves and the seed. The standard fixes seed_seq's output,
/// unlike that of the distributions.
std::uint32_t lot_for(const Game& game, std::uint32_t seed) {
  std::vector<std::uint32_t> inputs(game.moves().begin(), game.moves().end());
  inputs.push_back(seed);
  std::seed_seq sequence(inputs.begin(), inputs.end());
  std::array<std::uint32_t, 1> lot{};
  sequence.generate(lot.begin(), lot.end());
  return lot[0];
}

}  // namespace

std::span<const Level> levels_of(Variant variant) {
  if (is_solved(variant)) return solved_levels;
  if (rules_of(variant).method == Method::search_boards) return ultimate_levels;
  return basic_levels;
}

bool needs_search(Variant variant, Level level) {
  return is_searched(variant, level) && ultimate::strength_of(level).budget > largest_budget_without_thread;
}

CellSet candidate_moves(const Game& game, Level level) {
  CellSet candidates;
  int best = std::numeric_limits<int>::min();
  for (const Cell cell : game.legal()) {
    const int rated = rating(game, cell, level);
    if (rated > best) {
      best = rated;
      candidates = {};
    }
    if (rated == best) candidates.add(cell);
  }
  return candidates;
}

Cell choose_move(const Game& game, Level level, std::uint32_t seed, const std::atomic<bool>* cancelled) {
  const auto offered = levels_of(game.variant());
  if (std::ranges::find(offered, level) == offered.end()) level = offered.back();
  const std::uint32_t lot = lot_for(game, seed);

  if (is_searched(game.variant(), level)) {
    return ultimate::search(game, ultimate::strength_of(level), lot, cancelled).cell;
  }
  if (level == Level::hard) level = (lot >> 16U) % 5 == 0 ? Level::medium : Level::perfect;
  const CellSet candidates = candidate_moves(game, level);
  return candidates.nth(lot % candidates.size());
}

}  // namespace ttt
