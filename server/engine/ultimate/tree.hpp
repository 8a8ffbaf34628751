#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/fast_random.hpp"
#include "engine/ultimate/bitboard.hpp"
#include "engine/value.hpp"

namespace ttt::ultimate {

/// A move, and what the search knows of it from the side of its player.
struct Node {
  Cell cell = 0;
  std::optional<Value> proof{};
  std::uint32_t first_child : 24 = 0;
  std::uint32_t child_count : 8 = 0;
  std::uint32_t visits = 0;
  float mean = 0.5F;

  /// The expected result, from 0 for a loss to 1 for a win.
  [[nodiscard]] float score() const { return proof ? static_cast<float>(index_of(proof->result)) / 2 : mean; }
};

/// Monte Carlo tree search that also proves wins, losses and draws.
class Tree {
 public:
  /// A full tree goes on searching without growing.
  static constexpr std::size_t most_nodes = std::size_t{48} * 1'024 * 1'024 / sizeof(Node);

  /// The game must not be over. The tree has room for about `budget` playouts.
  Tree(const Game& game, unsigned budget, std::uint32_t seed);

  /// One playout, down the most promising line. The position must not be proved.
  void grow();
  /// One playout that starts with `moves()[index]`.
  void grow_through(std::size_t index);

  [[nodiscard]] bool is_proved() const { return nodes_.front().proof.has_value(); }
  /// The legal moves, in no particular order.
  [[nodiscard]] std::span<const Node> moves() const { return std::span(nodes_).subspan(1, nodes_.front().child_count); }

 private:
  float visit(Node& node, Bitboard& position);
  float descend(Node& parent, Node& child, Bitboard& position);
  bool expand(Node& node, const Bitboard& position);
  Node& most_promising_child(const Node& node);
  void try_to_prove(Node& node);
  std::span<Node> children_of(const Node& node) {
    return std::span(nodes_).subspan(node.first_child, node.child_count);
  }

  Bitboard start_;
  FastRandom random_;
  std::size_t capacity_;
  /// The root comes first. It never outgrows what is reserved, so references to nodes stay valid.
  std::vector<Node> nodes_;
};

}  // namespace ttt::ultimate
