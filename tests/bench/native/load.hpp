#pragma once

#include <deque>
#include <string>
#include <vector>

#include "room.hpp"

namespace bench {

struct LoadOptions {
  std::vector<std::string> urls;
  std::size_t rooms = 100;
  /// All watch the first room.
  std::size_t spectators = 0;
  /// Moves a second over all rooms, or 0 for a closed loop.
  double rate = 0;
  std::size_t games_per_room = 0;
  bool busy_poll = false;
};

/// All rooms, on one thread.
class Load {
 public:
  explicit Load(LoadOptions options);

  void seat_everyone();
  /// Starts moves for `length`, then waits until every move that was due has been seen.
  [[nodiscard]] Tally play_round(Seconds length);
  /// Answers the server's pings until `descriptor` has something to read.
  void idle_until_readable(int descriptor);

 private:
  void play_closed_loop(Clock::time_point end);
  void play_paced(Clock::time_point start, Seconds length);
  void wait_until_busy_at_most(std::size_t rooms);
  /// Handles what has arrived, waiting for it until `deadline` at the latest.
  void serve(Clock::time_point deadline);

  LoadOptions options_;
  std::vector<Endpoint> endpoints_;
  Poller poller_;
  Venue venue_;
  std::deque<Room> rooms_;
  /// Carried from round to round, so that short rounds do not favour the first rooms.
  std::size_t next_paced_room_ = 0;
  Clock::time_point last_progress_;
};

}  // namespace bench
