#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/options.hpp"
#include "room/error.hpp"

namespace ttt {

/// The parameters of /api/analysis, unescaped. One that was left out is empty.
struct AnalysisQuery {
  std::string_view variant{};
  /// A list such as "4,0,8".
  std::string_view moves{};
  std::string_view from{};
};

struct AnalysedPosition {
  Game game;
  std::vector<Option> options{};
};

/// Positions of one game, in order. There is at least one.
using Analysis = std::vector<AnalysedPosition>;

/// The positions that the query asks about, with their options still to be filled in.
[[nodiscard]] std::variant<Analysis, Error> read_analysis_query(const AnalysisQuery& query);

[[nodiscard]] std::string encode_analysis(const Analysis& analysis);

}  // namespace ttt
