#include "hub/rooms/audience.hpp"

#include <algorithm>
#include <utility>

namespace ttt {
namespace {

constexpr std::size_t spectators_at_once = 32;

}  // namespace

Audience::Audience(EventLoop& loop, std::function<std::optional<StateMessage>()> current_state)
    : current_state_(std::move(current_state)), visit_spectators_(loop, [this] { push_to_some_spectators(); }) {}

void Audience::add(Session& session, const Session::Place& place) {
  if (place.role != Role::spectator) make_space_for(place.role);
  auto& group = group_of(place.role);
  session.place = place;
  session.place.in_audience = group.insert(group.end(), &session);
  count(place.role, +1);
  just_emptied_ = false;
}

void Audience::remove(Session& session) {
  const Session::Place place = std::exchange(session.place, {});
  group_of(place.role).erase(place.in_audience);
  session.set_seeking(false);
  count(place.role, -1);
  just_emptied_ = empty();
}

void Audience::note_change() { ++changes_; }

void Audience::reply(Session& session, const StateMessage& state, const RequestId& id) const {
  session.place.changes_seen = changes_;
  session.send(state.for_reader(session.place.role, id));
}

void Audience::push(const StateMessage& state) {
  for (Session* player : players_) {
    if (is_owed_a_push(*player)) reply(*player, state, {});
  }
  spectators_to_visit_ = spectators_.size();
  if (spectators_to_visit_ > 0) visit_spectators_.schedule();
}

void Audience::catch_up(Session& session) const {
  if (!is_owed_a_push(session)) return;
  if (const auto state = current_state_()) reply(session, *state, {});
}

bool Audience::is_owed_a_push(const Session& session) const {
  return session.place.changes_seen != changes_ && session.can_take_a_push();
}

void Audience::push_to_some_spectators() {
  const auto state = current_state_();
  if (!state) return;
  spectators_to_visit_ = std::min(spectators_to_visit_, spectators_.size());
  for (std::size_t visits = 0; visits < spectators_at_once && spectators_to_visit_ > 0; ++visits) {
    if (is_owed_a_push(*spectators_.front())) reply(*spectators_.front(), *state, {});
    spectators_.splice(spectators_.end(), spectators_, spectators_.begin());
    --spectators_to_visit_;
  }
  if (spectators_to_visit_ > 0) visit_spectators_.schedule_later();
}

void Audience::stop_seeking() {
  for (Session* player : players_) player->set_seeking(false);
}

void Audience::close_all(Disconnect cause) {
  for (Session* player : players_) player->close(cause);
  for (Session* spectator : spectators_) spectator->close(cause);
}

SteadyTime Audience::oldest_from(Seat seat) const {
  SteadyTime oldest = SteadyTime::max();
  for (const Session* player : players_) {
    if (holds(player->place.role, seat)) oldest = std::min(oldest, player->unserved_since().value_or(oldest));
  }
  return oldest;
}

/// The newcomer takes the place of the quietest connection, because the others may all be dead links.
void Audience::make_space_for(Role role) {
  if (seated_[index_of(role == Role::guest ? Seat::guest : Seat::host)] < max_connections_a_seat) return;
  const auto keenness = [role](const Session* player) {
    return std::pair(player->place.role != role, player->request_arrived);
  };
  Session& quietest = *std::ranges::min(players_, {}, keenness);
  remove(quietest);
  quietest.close(Disconnect::seat_crowded);
}

void Audience::count(Role role, int change) {
  for (const Seat seat : both_seats) seated_[index_of(seat)] += holds(role, seat) ? change : 0;
}

}  // namespace ttt
