#include "protocol/analysis.hpp"

#include <fmt/ranges.h>

#include <vector>

#include "engine/solver.hpp"
#include "protocol/json_writer.hpp"
#include "protocol/text.hpp"

namespace ttt {
namespace {

void write_position(JsonWriter& write, const Game& game) {
  write(R"({"board":)", BoardOf{game},                                              //
        R"(,"queue":)", game.queue(),                                               //
        R"(,"turn":)", game.outcome() ? std::nullopt : std::optional(game.turn()),  //
        R"(,"vanished":)", game.vanished(),                                         //
        R"(,"outcome":)", OutcomeOf{game},                                          //
        R"(,"options":[)");
  for (const Cell cell : game.legal()) {
    const Value value = value_of(game, cell);
    if (cell != *game.legal().begin()) write(",");
    write(R"({"cell":)", cell, R"(,"result":)", value.result, R"(,"plies":)",
          value.result == Result::draw ? std::nullopt : std::optional<int>(value.plies), "}");
  }
  write("]}");
}

void write_analysis(std::string& json, const std::vector<Game>& positions) {
  constexpr std::size_t usual_position_size = 400;
  JsonWriter write(json, positions.size() * usual_position_size);
  write(R"({"variant":)", positions.front().variant(), R"(,"positions":[)");
  for (const Game& game : positions) {
    if (!game.moves().empty()) write(",");
    write_position(write, game);
  }
  write("]}");
}

std::variant<Game, Error> after_typed_move(const Game& game, std::string_view typed) {
  const auto refusal = [&](std::string_view problem) {
    return Error{ErrorCode::invalid_request, fmt::format("move {} {}", game.moves().size() + 1, problem), "moves"};
  };
  if (typed.size() != 1 || typed[0] < '0' || typed[0] > '8') return refusal("must be a cell from 0 to 8");
  const auto cell = static_cast<Cell>(typed[0] - '0');
  if (game.outcome()) return refusal("comes after the end of the game");
  if (!game.legal().contains(cell)) return refusal(fmt::format("is to cell {}, which is already marked", typed));
  return game.after(cell);
}

}  // namespace

std::variant<std::string, Error> analyse(std::string_view variant, std::string_view moves) {
  const auto chosen = trimmed(variant).empty() ? default_variant : named<Variant>(trimmed(variant));
  if (!chosen || !is_solved(*chosen)) {
    return Error{ErrorCode::invalid_request, fmt::format("variant must be one of {}", fmt::join(names<Variant>, ", ")),
                 "variant"};
  }
  std::vector positions{Game(*chosen)};
  for (bool more = !trimmed(moves).empty(); more;) {
    const auto comma = moves.find(',');
    auto next = after_typed_move(positions.back(), trimmed(moves.substr(0, comma)));
    if (auto* error = std::get_if<Error>(&next)) return std::move(*error);
    positions.push_back(std::get<Game>(next));
    more = comma != std::string_view::npos;
    if (more) moves.remove_prefix(comma + 1);
  }
  std::string json;
  write_analysis(json, positions);
  return json;
}

}  // namespace ttt
