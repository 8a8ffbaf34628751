#include "app/engine.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <random>
#include <stdexcept>
#include <vector>

#include "engine/bot.hpp"
#include "protocol/engine_streams.hpp"

namespace ttt {

void run_engine(Variant variant, Level level) {
  if (const auto levels = levels_of(variant); std::ranges::count(levels, level) == 0) {
    std::vector<std::string_view> offered;
    for (const Level each : levels) offered.push_back(name_of(each));
    throw std::runtime_error(fmt::format("--engine must be one of {} in {}, not {}", fmt::join(offered, ", "),
                                         name_of(variant), name_of(level)));
  }
  if (level == Level::hard || level == Level::perfect) warm_up_solver(variant);
  // Each process plays one game, so a seed of its own keeps a match from repeating that game.
  play_as_engine(std::cin, std::cout, variant, level, std::random_device()());
}

}  // namespace ttt
