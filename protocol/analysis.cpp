#include "protocol/analysis.hpp"

#include <fmt/ranges.h>

#include <charconv>
#include <optional>

#include "protocol/json_values.hpp"
#include "protocol/text.hpp"

namespace ttt {
namespace {

std::optional<std::size_t> typed_number(std::string_view typed, std::size_t most) {
  const std::string_view digits = trimmed(typed);
  std::size_t number = 0;
  const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (problem != std::errc{} || end != digits.data() + digits.size() || number > most) return std::nullopt;
  return number;
}

std::variant<Game, Error> after_typed_move(const Game& game, std::string_view typed) {
  const auto refusal = [&](std::string_view problem) {
    return Error{ErrorCode::invalid_request, fmt::format("move {} {}", game.moves().size() + 1, problem), "moves"};
  };
  const auto number = typed_number(typed, game.cell_count() - 1);
  if (!number) return refusal(fmt::format("must be a cell from 0 to {}", game.cell_count() - 1));
  const auto cell = static_cast<Cell>(*number);
  if (game.outcome()) return refusal("comes after the end of the game");
  if (game.at(cell)) return refusal(fmt::format("is to cell {}, which is already marked", *number));
  if (!game.legal().contains(cell)) {
    return refusal(fmt::format("is to cell {}, which is in a board that may not be played then", *number));
  }
  return game.after(cell);
}

JsonValue describe_option(const Option& option) {
  JsonValue json;
  json["cell"] = option.cell;
  json["result"] = option.value ? JsonValue(name_of(option.value->result)) : JsonValue();
  json["plies"] = option.value && option.value->plies > 0 ? JsonValue(option.value->plies) : JsonValue();
  if (option.score) json["score"] = static_cast<double>(*option.score) / full_score;
  return json;
}

JsonValue describe_position(const AnalysedPosition& position) {
  const Game& game = position.game;
  JsonValue json;
  json["board"] = json_list(CellSet::first(game.cell_count()), [&](Cell cell) { return name_or_null(game.at(cell)); });
  if (const auto boards = game.boards(); !boards.empty()) json["boards"] = json_list(boards, name_or_null<BoardResult>);
  json["queue"] = json_list(game.queue());
  json["turn"] = game.outcome() ? JsonValue() : JsonValue(name_of(game.turn()));
  json["vanished"] = game.vanished() ? JsonValue(*game.vanished()) : JsonValue();
  json["outcome"] = describe_outcome(game);
  json["options"] = json_list(position.options, describe_option);
  return json;
}

}  // namespace

std::variant<Analysis, Error> read_analysis_query(const AnalysisQuery& query) {
  const auto variant = trimmed(query.variant).empty() ? default_variant : named<Variant>(trimmed(query.variant));
  if (!variant) {
    return Error{ErrorCode::invalid_request, fmt::format("variant must be one of {}", fmt::join(names<Variant>, ", ")),
                 "variant"};
  }

  Analysis positions{{Game(*variant)}};
  std::string_view moves = query.moves;
  for (bool more = !trimmed(moves).empty(); more;) {
    const auto comma = moves.find(',');
    auto next = after_typed_move(positions.back().game, moves.substr(0, comma));
    if (auto* error = std::get_if<Error>(&next)) return std::move(*error);
    positions.push_back({std::get<Game>(next)});
    more = comma != std::string_view::npos;
    if (more) moves.remove_prefix(comma + 1);
  }

  if (trimmed(query.from).empty()) return positions;
  const std::size_t move_count = positions.size() - 1;
  const auto from = typed_number(query.from, move_count);
  if (!from) {
    return Error{ErrorCode::invalid_request,
                 fmt::format("from must be a whole number from 0 to {}, the number of moves", move_count), "from"};
  }
  positions.erase(positions.begin(), positions.begin() + static_cast<std::ptrdiff_t>(*from));
  return positions;
}

std::string encode_analysis(const Analysis& analysis) {
  JsonValue json;
  json["variant"] = name_of(analysis.front().game.variant());
  json["positions"] = json_list(analysis, describe_position);
  return json.dump();
}

}  // namespace ttt
