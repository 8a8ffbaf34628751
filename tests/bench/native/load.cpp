#include "load.hpp"

#include <fmt/core.h>
#include <poll.h>

namespace bench {
namespace {

constexpr std::size_t rooms_opening_at_once = 64;
constexpr std::chrono::seconds patience{15};
/// A connection's tag is its room's number, followed by this many bits of its place in the room.
constexpr unsigned member_bits = 32;

Clock::time_point after(Clock::time_point start, Seconds delay) {
  return start + std::chrono::duration_cast<Clock::duration>(delay);
}

/// Unlike epoll_wait, ppoll can sleep for less than a millisecond.
void sleep_until_readable(int descriptor, Clock::time_point deadline) {
  const std::chrono::nanoseconds left = std::max(deadline - Clock::now(), Clock::duration::zero());
  const timespec timeout{.tv_sec = left.count() / std::nano::den, .tv_nsec = left.count() % std::nano::den};
  pollfd watched{.fd = descriptor, .events = POLLIN, .revents = 0};
  ::ppoll(&watched, 1, &timeout, nullptr);
}

}  // namespace

Load::Load(LoadOptions options) : options_(std::move(options)), endpoints_(options_.urls.begin(), options_.urls.end()) {
  venue_.games_per_room = options_.games_per_room;
  // A fixed seed gives every server the same games.
  std::seed_seq seed{options_.rooms};
  std::vector<unsigned> seeds(options_.rooms);
  seed.generate(seeds.begin(), seeds.end());
  for (std::size_t room = 0; room < options_.rooms; ++room) {
    const std::size_t members = 2 + (room == 0 ? options_.spectators : 0);
    std::vector<Connection> connections;
    connections.reserve(members);
    for (std::size_t member = 0; member < members; ++member) {
      connections.emplace_back(poller_, endpoints_[(room + member) % endpoints_.size()],
                               (room << member_bits) | member);
    }
    rooms_.emplace_back(venue_, std::move(connections), seeds[room]);
  }
}

void Load::seat_everyone() {
  last_progress_ = Clock::now();
  for (auto& room : rooms_) {
    wait_until_busy_at_most(rooms_opening_at_once - 1);
    room.open();
  }
  wait_until_busy_at_most(0);
}

Tally Load::play_round(Seconds length) {
  venue_.tally = {};
  const auto start = Clock::now();
  if (options_.rate > 0) {
    play_paced(start, length);
  } else {
    play_closed_loop(after(start, length));
  }
  last_progress_ = Clock::now();
  wait_until_busy_at_most(0);
  venue_.tally.elapsed = Clock::now() - start;
  return venue_.tally;
}

void Load::idle_until_readable(int descriptor) {
  std::array<pollfd, 2> watched{
      {{.fd = descriptor, .events = POLLIN, .revents = 0}, {.fd = poller_.number(), .events = POLLIN, .revents = 0}}};
  while (watched[0].revents == 0) {
    ::poll(watched.data(), watched.size(), -1);
    serve(Clock::now());
  }
}

void Load::play_closed_loop(Clock::time_point end) {
  venue_.closed_loop = true;
  for (auto& room : rooms_) room.move_at(Clock::now());
  while (Clock::now() < end) serve(end);
  venue_.closed_loop = false;
}

/// The schedule never waits for the server, so a stall counts against every move that fell due during it.
void Load::play_paced(Clock::time_point start, Seconds length) {
  const auto moves = static_cast<std::size_t>(std::ceil(length.count() * options_.rate));
  for (std::size_t move = 0; move < moves; ++move) {
    const auto due = after(start, Seconds(static_cast<double>(move) / options_.rate));
    while (Clock::now() < due) serve(due);
    rooms_[next_paced_room_++ % rooms_.size()].move_at(due);
  }
  while (Clock::now() < after(start, length)) serve(after(start, length));
}

void Load::wait_until_busy_at_most(std::size_t rooms) {
  while (venue_.busy_rooms > rooms) {
    if (Clock::now() > last_progress_ + patience) {
      throw std::runtime_error(
          fmt::format("{} rooms were not shown their next state in {} s", venue_.busy_rooms, patience.count()));
    }
    const auto states_before = venue_.tally.states;
    serve(last_progress_ + patience);
    if (venue_.tally.states > states_before) last_progress_ = Clock::now();
  }
}

void Load::serve(Clock::time_point deadline) {
  const auto events = poller_.ready(0);
  if (events.empty()) {
    if (!options_.busy_poll) sleep_until_readable(poller_.number(), deadline);
    return;
  }
  const auto start = Clock::now();
  for (const auto& event : events) {
    rooms_[event.data.u64 >> member_bits].handle(static_cast<std::uint32_t>(event.data.u64), event.events);
  }
  venue_.tally.working += Clock::now() - start;
}

}  // namespace bench
