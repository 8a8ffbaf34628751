#include <fmt/core.h>
#include <sys/prctl.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "load.hpp"

namespace bench {
namespace {

struct Options {
  LoadOptions load;
  double seconds = 10;
  bool driven = false;
};

void describe(CLI::App& app, Options& options) {
  auto& load = options.load;
  app.description(
      "Plays random legal games against a Recursive Tic-Tac-Toe server, checks that everyone in a room is shown every\n"
      "move, and prints one line of JSON. Start the server with --no-rate-limits. The rooms stay until they expire.");
  app.add_option("--url", load.urls, "Such as ws://127.0.0.1:8080/ws. Repeat it to split each room over several nodes")
      ->required();
  app.add_option("--rooms", load.rooms, "Rooms, of two connections each")
      ->check(CLI::Range(1, 1'000'000))
      ->capture_default_str();
  app.add_option("--seconds", options.seconds, "How long to play")
      ->check(CLI::Range(0.01, 86'400.0))
      ->capture_default_str();
  app.add_option("--rate", load.rate,
                 "Moves a second in all, timed from when each is due. Default: as fast as answered")
      ->check(CLI::Range(0.01, 1e6));
  app.add_option("--spectators", load.spectators, "Connections that watch the first room")
      ->check(CLI::Range(0, 1'000'000));
  app.add_option("--churn", load.games_per_room, "Replace each room and its connections after this many games")
      ->check(CLI::Range(1, 1'000'000));
  app.add_flag("--busy-poll", load.busy_poll, "Never sleep, so that a server on this machine pays for no wake-ups");
  app.add_flag("--driven", options.driven,
               "Print \"ready\", then play a round for each line of seconds on standard input");
}

void print(const Tally& tally, std::size_t rooms) {
  const auto& latencies = tally.latencies;
  const double seconds = tally.elapsed.count();
  std::cout << fmt::format(R"({{"rooms":{},"seconds":{:.4f},"moves":{},"moves_per_second":{:.0f},)", rooms, seconds,
                           tally.moves, static_cast<double>(tally.moves) / seconds)
            << fmt::format(R"("p50_ms":{:.3f},"p99_ms":{:.3f},"max_ms":{:.3f},)", latencies.quantile_ms(0.5),
                           latencies.quantile_ms(0.99), latencies.quantile_ms(1))
            << fmt::format(R"("requests":{},"rooms_opened":{},"state_bytes":{},"generator_busy":{:.2f}}})",
                           tally.requests, tally.rooms_opened,
                           tally.state_bytes / std::max<std::size_t>(tally.states, 1), tally.working / tally.elapsed)
            << '\n'
            << std::flush;
}

void run(const Options& options) {
  raise_open_file_limit();
  // By default a sleep may last 50 microseconds too long, which would count as the server's latency.
  ::prctl(PR_SET_TIMERSLACK, 1UL);
  Load load(options.load);
  load.seat_everyone();
  if (!options.driven) {
    print(load.play_round(Seconds(options.seconds)), options.load.rooms);
    return;
  }
  std::cout << "ready\n" << std::flush;
  for (;;) {
    load.idle_until_readable(STDIN_FILENO);
    std::string line;
    if (!std::getline(std::cin, line)) return;
    print(load.play_round(Seconds(std::stod(line))), options.load.rooms);
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    CLI::App app;
    bench::Options options;
    bench::describe(app, options);
    CLI11_PARSE(app, argc, argv);
    bench::run(options);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "ttt-load: " << error.what() << '\n';
    return 1;
  }
}
