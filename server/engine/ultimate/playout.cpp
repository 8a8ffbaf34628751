#include "engine/ultimate/playout.hpp"

namespace ttt::ultimate {
namespace {

struct SquareList {
  std::uint8_t count = 0;
  std::array<std::uint8_t, grid::size> squares{};
};

constexpr auto square_lists = grid::tabulate([](Squares squares) {
  SquareList list;
  for (std::uint8_t square = 0; square < grid::size; ++square) {
    if ((squares & grid::only(square)) != 0) list.squares[list.count++] = square;
  }
  return list;
});

std::size_t any_of(Squares squares, FastRandom& random) {
  const SquareList& list = square_lists[squares];
  return list.squares[random.below(list.count)];
}

/// Those of `choices` that are in `wanted`, or all of them if none is.
Squares prefer(Squares choices, unsigned wanted) {
  const auto both = static_cast<Squares>(choices & wanted);
  return both != 0 ? both : choices;
}

void play_quick_move(Bitboard& position, FastRandom& random) {
  const Mark mover = position.turn();
  const std::size_t board = any_of(prefer(position.playable(), position.threats_of(mover)), random);
  const Boards deciders = position.deciders_of(other(mover));
  Squares squares = position.free_in(board);
  // A square that names a closed board lets the opponent play anywhere.
  squares = prefer(squares, deciders == 0 ? grid::all_squares : position.open() & ~deciders);
  squares = prefer(squares, completions[position.marks_of(mover, board)]);
  squares = prefer(squares, position.open());
  position.play(board, any_of(squares, random));
}

}  // namespace

float play_out(Bitboard position, FastRandom& random) {
  const Mark first = position.turn();
  // No move here wins the game, since the playout stops as soon as one could.
  while (!position.can_win_now()) {
    if (position.open() == 0) return 0.5F;
    play_quick_move(position, random);
  }
  return position.turn() == first ? 1 : 0;
}

}  // namespace ttt::ultimate
