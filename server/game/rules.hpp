#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "game/outcome.hpp"
#include "game/position.hpp"
#include "game/variant.hpp"

namespace ttt {

/// Which of the engine's methods fits a variant.
enum class Method : std::uint8_t {
  /// Bots and analysis look as far as the reply, which needs nothing but the rules.
  glance,
  /// Solved by playing out every game. It needs one grid, and no game that ends within four moves.
  solve_forwards,
  /// Solved from its wins. It needs one grid of up to six marks, and rules that treat both sides alike.
  solve_backwards,
  /// Searched on bitboards, which know the moves of ultimate.
  search_boards,
};

/// What the rest of the server, and every client, is told about a variant.
struct VariantFacts {
  std::string_view title;
  /// The rules in a sentence or two, for a player.
  std::string_view summary;
  /// The variant of which this one is an option.
  std::optional<Variant> based_on{};
  /// Nine cells are one grid, and 81 are nine boards, where cell = 9 * board + square.
  std::size_t cell_count;
  /// The rules must end every game by this move.
  std::size_t longest_game;
  /// Whether a game is drawn just for lasting until `longest_game`.
  bool has_move_limit = false;
  /// Whether a game with no line goes to the side that has won more boards.
  bool counts_boards = false;
  /// What a player is told may not be played, when a cell is free but not legal.
  std::string_view barred_part = "square";
  Method method = Method::glance;
  /// Quick match's clock.
  Millis match_initial = std::chrono::seconds(60);
  Millis match_increment = std::chrono::seconds(2);
};

/// What a variant supplies. Its subclass is in variants/, and only `Game` calls these functions.
class Rules : public VariantFacts {
 public:
  /// Called once the mover's mark is placed. It does the rest of the move, such as removing a mark,
  /// and gives the outcome if that ends the game.
  [[nodiscard]] virtual std::optional<Outcome> finish_move(Position& position) const = 0;

  /// The lines with which `winner` won, in ascending order.
  [[nodiscard]] virtual std::vector<CellSet> winning_lines(const Position& position, Mark winner) const = 0;

  /// What may be played in a game that is not over. There must be something.
  [[nodiscard]] virtual CellSet legal(const Position& position) const {
    return position.free_among(CellSet::first(cell_count));
  }

  /// The cell that the coming move is due to clear, in a game that is not over.
  [[nodiscard]] virtual std::optional<Cell> next_to_vanish(const Position& /*position*/) const { return std::nullopt; }

  /// The result of each small board, if the variant has any. An open board has none yet.
  [[nodiscard]] virtual std::vector<std::optional<BoardResult>> boards(const Position& /*position*/) const {
    return {};
  }

 protected:
  /// This runs in the compiler, so a variant that is too large stops the build.
  consteval explicit Rules(const VariantFacts& facts) : VariantFacts(facts) {
    if (cell_count > CellSet::capacity) throw "this variant has more cells than a CellSet holds";
    if (longest_game > Position::max_moves) throw "this variant has longer games than a Position holds";
  }
  ~Rules() = default;
};

[[nodiscard]] const Rules& rules_of(Variant variant);

}  // namespace ttt
