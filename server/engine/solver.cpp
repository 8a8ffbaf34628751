#include "engine/solver.hpp"

#include <array>
#include <cstddef>
#include <optional>

namespace ttt {
namespace {

// Ages matter in the recursive game, so a position is its list of moves and nothing transposes.
// Openings are remembered; from any later position the whole tree is a few hundred nodes.
constexpr std::size_t opening_moves = 4;
constexpr std::size_t opening_slots = 10'000;

/// The moves as the digits 1 to 9 of a decimal number.
std::size_t slot_of(const Game& game) {
  std::size_t slot = 0;
  for (const Cell cell : game.moves()) slot = slot * 10 + cell + 1;
  return slot;
}

/// A position's value, as seen by the player who moved into it.
Value for_previous_player(Value value) {
  if (value.result == Result::draw) return value;
  return {value.result == Result::win ? Result::loss : Result::win, static_cast<std::uint8_t>(value.plies + 1)};
}

class Solver {
 public:
  Solver() {
    for (std::size_t variant = 0; variant < openings_.size(); ++variant) remember(Game(static_cast<Variant>(variant)));
  }

  [[nodiscard]] Value of_move(const Game& game, Cell cell) const {
    const Game next = game.after(cell);
    if (const auto& outcome = next.outcome()) {
      if (!outcome->winner) return {};
      return {outcome->winner == game.turn() ? Result::win : Result::loss, 1};
    }
    const bool is_opening = next.moves().size() <= opening_moves;
    return for_previous_player(is_opening ? openings_[index_of(next.variant())][slot_of(next)] : search(next));
  }

 private:
  [[nodiscard]] Value search(const Game& game) const {
    constexpr Value unbeatable{Result::win, 1};
    Value best{Result::loss, 1};
    for (const Cell cell : game.legal()) {
      const Value value = of_move(game, cell);
      if (value == unbeatable) return value;
      if (value.score() > best.score()) best = value;
    }
    return best;
  }

  /// Deepest first, since a search reads the openings below it.
  void remember(const Game& game) {
    if (game.moves().size() < opening_moves) {
      for (const Cell cell : game.legal()) remember(game.after(cell));
    }
    openings_[index_of(game.variant())][slot_of(game)] = search(game);
  }

  std::array<std::array<Value, opening_slots>, variant_rules.size()> openings_{};
};

const Solver& solver() {
  static const Solver instance;
  return instance;
}

}  // namespace

Value value_of(const Game& game, Cell cell) { return solver().of_move(game, cell); }

void warm_up_solver() { solver(); }

}  // namespace ttt
