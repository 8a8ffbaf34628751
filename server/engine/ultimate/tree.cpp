#include "engine/ultimate/tree.hpp"

#include <algorithm>
#include <cmath>

#include "engine/ultimate/playout.hpp"

namespace ttt::ultimate {
namespace {

constexpr float exploration = 0.35F;
constexpr std::size_t most_moves = grid::size * grid::size;

/// The value of the move that led to `position`, if it ended the game or lets the reply win.
std::optional<Value> plain_value(const Bitboard& position) {
  if (position.last_move_won()) return Value{Result::win, 1};
  if (position.open() == 0) return Value{};
  if (position.can_win_now()) return Value{Result::loss, 2};
  return std::nullopt;
}

void record(Node& node, float result) { node.mean += (result - node.mean) / static_cast<float>(++node.visits); }

}  // namespace

Tree::Tree(const Game& game, unsigned budget, std::uint32_t seed)
    : start_(game), random_(seed), capacity_(std::min(most_nodes, (budget + most_moves) * grid::size)) {
  nodes_.reserve(capacity_);
  expand(nodes_.emplace_back(), start_);
  for (std::size_t index = 0; index < moves().size(); ++index) grow_through(index);
}

void Tree::grow() {
  Bitboard position = start_;
  visit(nodes_.front(), position);
}

void Tree::grow_through(std::size_t index) {
  Bitboard position = start_;
  Node& root = nodes_.front();
  record(root, descend(root, children_of(root)[index], position));
}

/// One playout through `node`, whose move led to `position`. It gives the result for that move's player.
float Tree::visit(Node& node, Bitboard& position) {
  if (node.visits == 0) node.proof = plain_value(position);
  float result = 0;
  if (node.proof) {
    result = node.score();
  } else if (node.child_count > 0 || (node.visits > 0 && expand(node, position))) {
    result = descend(node, most_promising_child(node), position);
  } else {
    result = 1 - play_out(position, random_);
  }
  record(node, result);
  return result;
}

float Tree::descend(Node& parent, Node& child, Bitboard& position) {
  position.play(child.cell);
  const float result = 1 - visit(child, position);
  if (child.proof) try_to_prove(parent);
  return result;
}

/// The children are shuffled, so that they are first tried in a random order. It fails if the tree is full.
bool Tree::expand(Node& node, const Bitboard& position) {
  const std::size_t first = nodes_.size();
  if (first + most_moves > capacity_) return false;
  for_each_in(position.playable(), [&](std::size_t board) {
    for_each_in(position.free_in(board), [&](std::size_t square) {
      nodes_.push_back({.cell = static_cast<Cell>(board * grid::size + square)});
      std::swap(nodes_.back().cell, nodes_[first + random_.below(static_cast<unsigned>(nodes_.size() - first))].cell);
    });
  });
  node.first_child = first & 0xFFFFFFU;
  node.child_count = static_cast<std::uint8_t>(nodes_.size() - first);
  return true;
}

Node& Tree::most_promising_child(const Node& node) {
  // Square roots stand in for the usual logarithm, because every machine rounds them alike.
  const float reach = exploration * std::sqrt(std::sqrt(std::sqrt(static_cast<float>(node.visits))));
  Node* best = nullptr;
  float highest = -1;
  for (Node& child : children_of(node)) {
    if (child.visits == 0) return child;
    const float bound = child.proof ? child.score() : child.mean + reach / std::sqrt(static_cast<float>(child.visits));
    if (bound > highest) {
      highest = bound;
      best = &child;
    }
  }
  return *best;
}

/// A move is proved once some reply is proved to win, or every reply is proved.
void Tree::try_to_prove(Node& node) {
  Value best{Result::loss, 0};
  bool all_proved = true;
  for (const Node& child : children_of(node)) {
    all_proved = all_proved && child.proof;
    if (child.proof && child.proof->rank() > best.rank()) best = *child.proof;
  }
  if (all_proved || best.result == Result::win) node.proof = best.for_previous_move();
}

}  // namespace ttt::ultimate
