// Measures the engine alone, with no server. Each command prints one JSON value.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <string>
#include <tuple>
#include <vector>

#include "engine/bot.hpp"
#include "engine/options.hpp"
#include "engine_fit.hpp"
#include "engine_match.hpp"

namespace {

using bench::cpu_seconds;
using ttt::Game;

std::string json_of(const bench::Effort& effort) {
  return fmt::format(R"({{"moves":{},"playouts":{},"cpu_s":{},"longest_cpu_s":{}}})", effort.moves, effort.playouts,
                     effort.cpu_seconds, effort.longest_cpu_seconds);
}

void report_match(ttt::Variant variant, const std::vector<std::string>& names, unsigned games, unsigned divisor) {
  const auto match = bench::play_match(
      variant, {bench::player_named(names[0], divisor), bench::player_named(names[1], divisor)}, games);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print(R"({{"wins":{},"draws":{},"losses":{},"efforts":[{},{}],"peak_resident_kib":{}}})"
             "\n",
             match.wins, match.draws, match.losses, json_of(match.efforts[0]), json_of(match.efforts[1]),
             usage.ru_maxrss);
}

/// Each position of the first 60 moves of a game between hard bots that lasts so long.
std::vector<Game> long_game(std::uint32_t& seed) {
  constexpr std::size_t moves = 60;
  for (;; ++seed) {
    std::vector positions{Game(ttt::Variant::ultimate)};
    while (positions.size() <= moves && !positions.back().outcome()) {
      positions.push_back(positions.back().after(ttt::choose_move(positions.back(), ttt::Level::hard, seed)));
    }
    if (positions.size() > moves) return positions;
  }
}

void report_reviews(unsigned games) {
  std::vector<double> times;
  for (std::uint32_t seed = 0; times.size() < games; ++seed) {
    const auto positions = long_game(seed);
    const double start = cpu_seconds();
    for (const Game& position : positions) std::ignore = ttt::options_in(position);
    times.push_back(cpu_seconds() - start);
  }
  fmt::print("[{}]\n", fmt::join(times, ","));
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app("Measures the engine for ultimate");
  app.require_subcommand(1);
  std::vector<std::string> names;
  unsigned games = 200;
  unsigned divisor = 1;
  std::string variant_name = "ultimate";
  const auto variant = [&] { return ttt::named<ttt::Variant>(variant_name).value(); };

  auto* match = app.add_subcommand("match", "Play a match, with sides alternating");
  match->add_option("players", names, "The two players")
      ->required()
      ->expected(2)
      ->check(CLI::IsMember({"easy", "medium", "hard", "expert", "baseline", "plain"}));
  match->add_option("--divide-work", divisor, "Give both players this many times less work")
      ->check(CLI::Range(1, 1000));
  match->callback([&] { report_match(variant(), names, games, divisor); });
  auto* review = app.add_subcommand("review", "Print the CPU seconds that each review of 60 moves takes");
  review->callback([&] { report_reviews(games); });
  auto* fit = app.add_subcommand("fit", "Print the weights that best fit the engine's games against itself");
  fit->callback([&] { fmt::print("[{:.3f}]\n", fmt::join(bench::fit_weights(variant(), games), ", ")); });
  for (auto* command : {match, review, fit}) {
    command->add_option("--games", games, "How many games")->check(CLI::PositiveNumber)->capture_default_str();
  }
  for (auto* command : {match, fit}) {
    command->add_option("--variant", variant_name, "The rules")
        ->check(CLI::IsMember({"ultimate", "ultimate_majority"}))
        ->capture_default_str();
  }

  CLI11_PARSE(app, argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "ttt-engine: %s\n", error.what());
  return 1;
}
