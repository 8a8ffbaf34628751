#include "room.hpp"

#include <fmt/core.h>

namespace bench {
namespace {

constexpr std::size_t host_seat = 0;
constexpr std::size_t guest_seat = 1;
constexpr std::size_t spectators_arriving_at_once = 32;

}  // namespace

Room::Room(Venue& venue, std::vector<Connection> connections, unsigned seed) : venue_(&venue), random_(seed) {
  for (auto& connection : connections) members_.push_back({.connection = std::move(connection)});
}

void Room::open() {
  game_ = {};
  game_number_ = 1;
  invited_ = 1;
  ++venue_->tally.rooms_opened;
  begin(Step::seating);
  members_[host_seat].connection.open(R"({"type":"create","name":"Host"})");
}

void Room::move_at(Clock::time_point due) {
  backlog_.push(due);
  if (step_ == Step::nothing) move_if_due();
}

void Room::handle(std::size_t member, std::uint32_t events) {
  members_[member].connection.handle(events, [this, member](std::string_view message) { hear(member, message); });
  if (step_ != Step::nothing && members_waiting_ == 0) finish_step();
}

void Room::hear(std::size_t member, std::string_view message) {
  const auto type = field(message, R"("type":")", '"');
  if (type == "state") {
    check_state(members_[member], message);
  } else if (type == "joined") {
    code_ = field(message, R"("room":")", '"');
    invite_after(member);
  } else if (type == "error") {
    throw std::runtime_error(fmt::format("the server refused a request: {}", message));
  }
}

void Room::invite_after(std::size_t member) {
  const auto end = std::min(members_.size(), invited_ + (member == guest_seat ? spectators_arriving_at_once : 1));
  for (; invited_ < end; ++invited_) {
    members_[invited_].connection.open(invited_ == guest_seat
                                           ? fmt::format(R"({{"type":"join","room":"{}","name":"Guest"}})", code_)
                                           : fmt::format(R"({{"type":"watch","room":"{}"}})", code_));
  }
}

void Room::check_state(Member& member, std::string_view state) {
  ++venue_->tally.states;
  venue_->tally.state_bytes += state.size();
  const auto version = number(field(state, R"("version":)", ','));
  const auto status = field(state, R"("status":")", '"');
  const bool repeated = version == member.version;
  if (repeated || (step_ == Step::seating && status == "waiting")) return;

  const bool expected = member.waiting && version > member.version && status == game_.status() &&
                        number(field(state, R"("game":)", ',')) == game_number_ &&
                        field(state, R"("moves":[)", ']') == game_.moves();
  if (!expected) {
    throw std::runtime_error(fmt::format("expected game {}, {} after [{}], but was shown {}", game_number_,
                                         game_.status(), game_.moves(), state));
  }
  member.version = version;
  member.waiting = false;
  --members_waiting_;
}

void Room::begin(Step step) {
  step_ = step;
  ++venue_->busy_rooms;
  members_waiting_ = members_.size();
  for (auto& member : members_) member.waiting = true;
}

void Room::finish_step() {
  const auto finished = std::exchange(step_, Step::nothing);
  --venue_->busy_rooms;
  if (finished == Step::move) {
    ++venue_->tally.moves;
    venue_->tally.latencies.add(Clock::now() - move_due_);
  }

  if (!game_.finished()) {
    move_if_due();
  } else if (game_number_ == venue_->games_per_room) {
    replace();
  } else {
    wish(finished == Step::move ? Step::first_wish : Step::second_wish);
  }
}

void Room::move_if_due() {
  if (!backlog_.empty()) {
    move_due_ = backlog_.front();
    backlog_.pop();
  } else if (venue_->closed_loop) {
    move_due_ = Clock::now();
  } else {
    return;
  }

  std::uniform_int_distribution<unsigned> any_cell(0, Game::cells - 1);
  auto cell = any_cell(random_);
  while (!game_.is_free(cell)) cell = any_cell(random_);
  // The host is X in the first game, and marks swap with each rematch.
  const auto mover = (game_number_ - 1 + game_.ply()) % 2;
  members_[mover].connection.send(
      fmt::format(R"({{"type":"move","cell":{},"game":{},"ply":{}}})", cell, game_number_, game_.ply()));
  game_.play(cell);
  ++venue_->tally.requests;
  begin(Step::move);
}

void Room::wish(Step step) {
  const auto wisher = step == Step::first_wish ? host_seat : guest_seat;
  members_[wisher].connection.send(fmt::format(R"({{"type":"new_game","game":{}}})", game_number_));
  if (step == Step::second_wish) {
    game_ = {};
    ++game_number_;
  }
  ++venue_->tally.requests;
  begin(step);
}

void Room::replace() {
  for (auto& member : members_) {
    member.connection.close();
    member.version = 0;
  }
  open();
}

}  // namespace bench
