#include "protocol/analysis.hpp"

#include <fmt/ranges.h>

#include <optional>

#include "protocol/json_writer.hpp"
#include "protocol/text.hpp"

namespace ttt {
namespace {

std::variant<Game, Error> after_typed_move(const Game& game, std::string_view typed) {
  const auto refusal = [&](std::string_view problem) {
    return Error{ErrorCode::invalid_request, fmt::format("move {} {}", game.moves().size() + 1, problem), "moves"};
  };
  const auto number = read_number(typed, game.cell_count() - 1);
  if (!number) return refusal(fmt::format("must be a cell from 0 to {}", game.cell_count() - 1));
  const auto cell = static_cast<Cell>(*number);
  if (game.outcome()) return refusal("comes after the end of the game");
  if (game.at(cell)) return refusal(fmt::format("is to cell {}, which is already marked", *number));
  if (!game.legal().contains(cell)) {
    return refusal(
        fmt::format("is to cell {}, which is in a {} that may not be played then", *number, game.facts().barred_part));
  }
  return game.after(cell);
}

void write_option(JsonWriter& write, const Option& option, std::optional<CellSet> sends_to) {
  const auto& value = option.value;
  write(R"({"cell":)", option.cell,                                            //
        R"(,"result":)", value ? std::optional(value->result) : std::nullopt,  //
        R"(,"plies":)", value && value->plies > 0 ? std::optional(value->plies) : std::nullopt);
  if (option.score) write(R"(,"score":)", Raw{fmt::format("{:#}", static_cast<double>(*option.score) / full_score)});
  if (sends_to) write(R"(,"sends_to":)", sends_to);
  write("}");
}

void write_position(JsonWriter& write, const AnalysedPosition& position) {
  const Game& game = position.game;
  const auto boards = game.boards();
  write(R"({"board":)", BoardOf{game});
  if (!boards.empty()) write(R"(,"boards":)", ListOf{boards});
  write(R"(,"queue":)", ListOf{game.queue()},                                       //
        R"(,"turn":)", game.outcome() ? std::nullopt : std::optional(game.turn()),  //
        R"(,"vanished":)", game.vanished(),                                         //
        R"(,"outcome":)", OutcomeOf{game},                                          //
        R"(,"options":)");
  write.list(position.options, [&](const Option& option) {
    write_option(write, option, boards.empty() ? std::nullopt : std::optional(game.sends_to(option.cell)));
  });
  write("}");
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
  const auto from = read_number(query.from, move_count);
  if (!from) {
    return Error{ErrorCode::invalid_request,
                 fmt::format("from must be a whole number from 0 to {}, the number of moves", move_count), "from"};
  }
  positions.erase(positions.begin(), positions.begin() + static_cast<std::ptrdiff_t>(*from));
  return positions;
}

std::string encode_analysis(const Analysis& analysis) {
  JsonWriter write;
  write(R"({"variant":)", analysis.front().game.variant(), R"(,"positions":)");
  write.list(analysis, [&](const AnalysedPosition& position) { write_position(write, position); });
  write("}");
  return write.text();
}

}  // namespace ttt
