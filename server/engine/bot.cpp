#include "engine/bot.hpp"

#include <limits>
#include <random>
#include <vector>

#include "engine/solver.hpp"

namespace ttt {
namespace {

int rating(const Game& game, Cell cell, Level level) {
  if (level == Level::easy) return 0;
  const Value value = value_of(game, cell);
  // A medium bot sees its own move and the reply, and nothing beyond.
  return level == Level::perfect || value.plies <= 2 ? value.score() : 0;
}

}  // namespace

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

Cell choose_move(const Game& game, Level level, std::uint32_t seed) {
  // The standard fixes seed_seq's output, unlike that of the distributions.
  std::vector<std::uint32_t> inputs(game.moves().begin(), game.moves().end());
  inputs.push_back(seed);
  std::array<std::uint32_t, 1> draw{};
  std::seed_seq(inputs.begin(), inputs.end()).generate(draw.begin(), draw.end());

  const CellSet candidates = candidate_moves(game, level);
  auto chosen = candidates.begin();
  for (auto skip = draw[0] % candidates.size(); skip > 0; --skip) ++chosen;
  return *chosen;
}

}  // namespace ttt
