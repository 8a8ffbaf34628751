#include "engine/backward_solver.hpp"

#include <cstdint>
#include <queue>

#include "engine/queue_index.hpp"

namespace ttt {
namespace {

constexpr std::size_t position_count = queue_count(6);
constexpr std::uint32_t end_of_list = UINT32_MAX;

/// Every position that a game can reach, and the moves between them, as the rules themselves play them.
struct MoveGraph {
  /// The moves into one position form a linked list.
  struct Arrival {
    std::uint32_t from;
    std::uint32_t next;
  };

  std::vector<Arrival> arrivals;
  std::vector<std::uint32_t> first_arrival = std::vector(position_count, end_of_list);
  std::vector<std::uint8_t> move_count = std::vector<std::uint8_t>(position_count);
  std::vector<std::uint32_t> wins_in_one;
};

/// It goes breadth first, so each position is met by its shortest game, far from the limit on moves.
MoveGraph explore(const Game& start) {
  MoveGraph graph;
  for (std::queue<Game> waiting({start}); !waiting.empty(); waiting.pop()) {
    const Game& game = waiting.front();
    const auto from = static_cast<std::uint32_t>(queue_index(game.queue()));
    graph.move_count[from] = static_cast<std::uint8_t>(game.legal().size());
    for (const Cell cell : game.legal()) {
      const Game next = game.after(cell);
      if (next.outcome()) {
        graph.wins_in_one.push_back(from);
        continue;
      }
      std::uint32_t& first = graph.first_arrival[queue_index(next.queue())];
      if (first == end_of_list) waiting.push(next);
      graph.arrivals.push_back({from, first});
      first = static_cast<std::uint32_t>(graph.arrivals.size() - 1);
    }
  }
  return graph;
}

}  // namespace

/// A position is won once one of its moves leads to a lost position, and lost once all of them lead
/// to won ones. Positions are settled in order of their distance from the end, so a win is the
/// fastest and a loss the slowest. What is never settled is a draw.
BackwardSolver::BackwardSolver(Variant variant) : best_(position_count) {
  MoveGraph graph = explore(Game(variant));
  std::vector<std::uint8_t>& moves_not_lost = graph.move_count;
  std::queue<std::uint32_t> settled;
  const auto settle = [&](std::uint32_t position, Value value) {
    if (best_[position].result != Result::draw) return;
    best_[position] = value;
    settled.push(position);
  };

  for (const std::uint32_t position : graph.wins_in_one) settle(position, {Result::win, 1});
  for (; !settled.empty(); settled.pop()) {
    const Value of_move = best_[settled.front()].for_previous_move();
    for (auto at = graph.first_arrival[settled.front()]; at != end_of_list; at = graph.arrivals[at].next) {
      const std::uint32_t from = graph.arrivals[at].from;
      if (of_move.result == Result::win || --moves_not_lost[from] == 0) settle(from, of_move);
    }
  }
}

Value BackwardSolver::value_of(const Game& game, Cell cell) const {
  const Game next = game.after(cell);
  if (next.outcome()) return value_of_last_move(next);
  const Value value = best_[queue_index(next.queue())].for_previous_move();
  // The loser can make the game last this long, which saves them if the limit comes first.
  const bool ends_in_time = game.moves().size() + value.plies <= rules_of(game.variant()).longest_game;
  return ends_in_time ? value : Value{};
}

}  // namespace ttt
