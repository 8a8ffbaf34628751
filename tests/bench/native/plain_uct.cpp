#include "plain_uct.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "engine/fast_random.hpp"
#include "game/variants/grid.hpp"

namespace bench {
namespace {

using ttt::Cell;
using ttt::FastRandom;
namespace grid = ttt::grid;

constexpr float exploration = 0.7F;

struct SquareList {
  std::uint8_t count = 0;
  std::array<std::uint8_t, grid::size> squares{};
};

constexpr auto square_lists = grid::tabulate([](grid::Squares squares) {
  SquareList list;
  for (std::uint8_t square = 0; square < grid::size; ++square) {
    if ((squares & grid::only(square)) != 0) list.squares[list.count++] = square;
  }
  return list;
});

/// It keeps only what random play needs, so that the yardstick does not pay for the engine's extras.
struct PlayoutBoard {
  std::array<std::array<grid::Squares, grid::size>, 2> marks{};
  /// A closed board has no free squares.
  std::array<grid::Squares, grid::size> free{};
  std::array<grid::Squares, 2> won{};
  unsigned free_count = grid::size * grid::size;
  unsigned turn = 0;
  /// The board that the last move named.
  std::size_t target = grid::size;
  bool has_winner = false;

  PlayoutBoard() { free.fill(grid::all_squares); }

  [[nodiscard]] bool is_over() const { return has_winner || free_count == 0; }
  [[nodiscard]] bool may_play_anywhere() const { return target == grid::size || free[target] == 0; }

  void play(Cell cell) { play(cell / grid::size, cell % grid::size); }

  void play(std::size_t board, std::size_t square) {
    marks[turn][board] |= grid::only(square);
    free[board] ^= grid::only(square);
    --free_count;
    if (grid::has_line(marks[turn][board])) {
      free_count -= square_lists[free[board]].count;
      free[board] = 0;
      won[turn] |= grid::only(board);
      has_winner = grid::has_line(won[turn]);
    }
    target = square;
    turn ^= 1U;
  }

  void play_at_random(FastRandom& random) {
    if (!may_play_anywhere()) {
      const SquareList& list = square_lists[free[target]];
      return play(target, list.squares[random.below(list.count)]);
    }
    std::size_t board = 0;
    unsigned index = random.below(free_count);
    while (index >= square_lists[free[board]].count) index -= square_lists[free[board++]].count;
    play(board, square_lists[free[board]].squares[index]);
  }
};

struct UctNode {
  Cell cell = 0;
  std::uint8_t child_count = 0;
  std::uint32_t first_child = 0;
  float visits = 0;
  /// For the player who moved into this node.
  float wins = 0;
};

class PlainUct {
 public:
  PlainUct(const ttt::Game& game, std::uint32_t seed) : random_(seed) {
    for (const Cell cell : game.moves()) start_.play(cell);
  }

  Cell best_move(unsigned playouts) {
    nodes_.reserve(std::size_t{playouts} * 4);
    expand(0, start_);
    for (unsigned played = 0; played < playouts; ++played) {
      PlayoutBoard board = start_;
      visit(0, board);
    }
    return std::ranges::max_element(children_of(0), {}, &UctNode::visits)->cell;
  }

 private:
  std::span<UctNode> children_of(std::size_t node) {
    return std::span(nodes_).subspan(nodes_[node].first_child, nodes_[node].child_count);
  }

  /// One playout through `node`. It gives the result for the player who moved into it.
  float visit(std::size_t node, PlayoutBoard& board) {
    float result = 0;
    if (board.is_over() || (node != 0 && nodes_[node].visits == 0)) {
      const unsigned opponent = board.turn;
      while (!board.is_over()) board.play_at_random(random_);
      result = !board.has_winner ? 0.5F : board.turn == opponent ? 1 : 0;
    } else {
      if (nodes_[node].child_count == 0) expand(node, board);
      const std::size_t child = select(node);
      board.play(nodes_[child].cell);
      result = 1 - visit(child, board);
    }
    nodes_[node].visits += 1;
    nodes_[node].wins += result;
    return result;
  }

  /// The children are shuffled, so that those not yet tried are tried in a random order.
  void expand(std::size_t node, const PlayoutBoard& position) {
    const std::size_t first = nodes_.size();
    for (std::size_t board = 0; board < grid::size; ++board) {
      if (board != position.target && !position.may_play_anywhere()) continue;
      const SquareList& list = square_lists[position.free[board]];
      for (const auto square : std::span(list.squares).first(list.count)) {
        nodes_.push_back({static_cast<Cell>(board * grid::size + square)});
        std::swap(nodes_.back(), nodes_[first + random_.below(static_cast<unsigned>(nodes_.size() - first))]);
      }
    }
    nodes_[node].first_child = static_cast<std::uint32_t>(first);
    nodes_[node].child_count = static_cast<std::uint8_t>(nodes_.size() - first);
  }

  std::size_t select(std::size_t node) {
    const float reach = exploration * std::sqrt(std::log(std::max(nodes_[node].visits, 1.0F)));
    const UctNode* best = nullptr;
    float highest = -1;
    for (const UctNode& child : children_of(node)) {
      if (child.visits == 0) return static_cast<std::size_t>(&child - nodes_.data());
      const float bound = (child.wins + reach * std::sqrt(child.visits)) / child.visits;
      if (bound > highest) {
        highest = bound;
        best = &child;
      }
    }
    return static_cast<std::size_t>(best - nodes_.data());
  }

  FastRandom random_;
  PlayoutBoard start_;
  std::vector<UctNode> nodes_{1};
};

}  // namespace

Cell plain_uct_move(const ttt::Game& game, unsigned playouts, std::uint32_t seed) {
  return PlainUct(game, seed).best_move(playouts);
}

}  // namespace bench
