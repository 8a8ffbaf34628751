#pragma once

#include <random>
#include <string>
#include <vector>

#include "game/game.hpp"

namespace ttt {

inline Game play(Variant variant, const std::vector<Cell>& cells) {
  Game game(variant);
  for (const Cell cell : cells) game = game.after(cell);
  return game;
}

/// Such as "XO. .X. ..O".
inline std::string picture(const Game& game) {
  std::string text;
  for (const Cell cell : CellSet::first(game.cell_count())) {
    if (cell == 3 || cell == 6) text += ' ';
    const auto mark = game.at(cell);
    text += mark ? name_of(*mark) : ".";
  }
  return text;
}

/// Calls `visit` with `game` and with every game that can follow it.
template <class Visit>
void walk(const Game& game, Visit&& visit) {
  visit(game);
  for (const Cell cell : game.legal()) walk(game.after(cell), visit);
}

template <class Generator>
Cell random_cell(CellSet cells, Generator& random) {
  return cells.nth(random() % cells.size());
}

/// Each position of a random game, the finished one included.
inline std::vector<Game> random_game(Variant variant, unsigned seed) {
  std::mt19937 random(seed);
  std::vector positions{Game(variant)};
  while (!positions.back().outcome()) {
    positions.push_back(positions.back().after(random_cell(positions.back().legal(), random)));
  }
  return positions;
}

}  // namespace ttt
