#pragma once

#include <cstdint>
#include <list>
#include <queue>
#include <random>
#include <string>
#include <vector>

#include "connection.hpp"
#include "game.hpp"
#include "tally.hpp"

namespace bench {

/// What all rooms share.
struct Venue {
  Tally tally;
  /// Rooms that are waiting for the server.
  std::size_t busy_rooms = 0;
  /// While set, a room moves again as soon as its last move has been seen.
  bool closed_loop = false;
  /// A room is replaced after this many games, or never if 0.
  std::size_t games_per_room = 0;
};

/// Plays random legal games, one request at a time, and requires that every member is shown the result of each.
class Room {
 public:
  /// `connections` are the host, the guest and any spectators.
  Room(Venue& venue, std::vector<Connection> connections, unsigned seed);

  /// Connects everyone to a new room on the server.
  void open();
  /// Plays a move as soon as the room is free, and times it from `due`.
  void move_at(Clock::time_point due);
  void handle(std::size_t member, std::uint32_t events);

 private:
  /// What the members are waiting to be shown.
  enum class Step : std::uint8_t { nothing, seating, move, first_wish, second_wish };

  struct Member {
    Connection connection;
    std::size_t version = 0;
    bool waiting = false;
  };

  void hear(std::size_t member, std::string_view message);
  void invite_after(std::size_t member);
  void check_state(Member& member, std::string_view state);
  void begin(Step step);
  void finish_step();
  void move_if_due();
  void wish(Step step);
  void replace();

  Venue* venue_;
  std::vector<Member> members_;
  std::minstd_rand random_;
  std::string code_;
  std::size_t invited_ = 0;
  Game game_;
  std::size_t game_number_ = 1;
  Step step_ = Step::nothing;
  std::size_t members_waiting_ = 0;
  Clock::time_point move_due_;
  /// Paced moves that fell due while the room was busy: at most its share of one round.
  std::queue<Clock::time_point, std::list<Clock::time_point>> backlog_;
};

}  // namespace bench
