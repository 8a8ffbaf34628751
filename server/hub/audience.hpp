#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "hub/session.hpp"
#include "room/settle.hpp"

namespace ttt {

/// One state of a room, encoded once for all who are to be sent it. Only one may exist at a time.
class StateMessage {
 public:
  StateMessage(std::string_view code, const Room& room, const Context& context) : room_(room) {
    encode_state_body(body, code, room, context);
  }

  void send_to(Session& session, const RequestId& id) const {
    encode_state_head(head, id, room_, session.role);
    session.send(head, body);
  }

 private:
  // Reused, so that showing a move allocates nothing.
  static inline thread_local std::string head;
  static inline thread_local std::string body;

  const Room& room_;
};

/// The sessions on this node that are in one room.
class Audience {
 public:
  /// Each can have a request in the room's queue, and the opponent's move waits behind them all.
  static constexpr int max_connections_a_seat = 64;

  void add(Session& session, LoadedRoom& room, Role role) {
    if (role != Role::spectator) make_space_for(role);
    session.room = &room;
    session.role = role;
    session.place = group_of(session).size();
    group_of(session).push_back(&session);
    count(role, +1);
    just_emptied_ = false;
  }

  void remove(Session& session) {
    auto& group = group_of(session);
    if (session.role == Role::spectator && session.place < spectators_behind_) {
      swap_places(session, *group[--spectators_behind_]);
    }
    swap_places(session, *group.back());
    group.pop_back();
    session.room = nullptr;
    count(session.role, -1);
    just_emptied_ = empty();
  }

  /// Sends `state` to the players, but for one who has had it as a reply. Spectators are now behind.
  void announce(const StateMessage& state, const Session* except) {
    for (Session* player : players_) {
      if (player != except) state.send_to(*player, {});
    }
    spectators_behind_ = spectators_.size();
  }

  void update_spectators(const StateMessage& state, std::size_t most) {
    for (; most > 0 && has_spectators_behind(); --most) state.send_to(*spectators_[--spectators_behind_], {});
  }

  void prefetch(std::size_t depth) const {
    if (depth == 0) return Extent(static_cast<const void*>(players_.data()), 0, sizeof(void*)).prefetch();
    for (const Session* player : players_) depth == 1 ? Extent::of(*player).prefetch() : player->footprint.prefetch();
  }

  void close_all(Disconnect cause) {
    for (Session* player : players_) player->close(cause);
    for (Session* spectator : spectators_) spectator->close(cause);
  }

  [[nodiscard]] bool has_spectators_behind() const { return spectators_behind_ > 0; }
  [[nodiscard]] bool empty() const { return players_.empty() && spectators_.empty(); }

  [[nodiscard]] Attendance attendance() const { return {{seated_[0] > 0, seated_[1] > 0}, !empty(), just_emptied_}; }

  /// The store now knows when the room emptied.
  void emptying_recorded() { just_emptied_ = false; }

 private:
  std::vector<Session*>& group_of(const Session& session) {
    return session.role == Role::spectator ? spectators_ : players_;
  }

  /// The newcomer wins, because the others may all be dead links.
  void make_space_for(Role role) {
    if (seated_[index_of(role == Role::guest ? Seat::guest : Seat::host)] < max_connections_a_seat) return;
    const auto keenness = [role](const Session* player) {
      return std::pair(player->role != role, player->request_arrived);
    };
    Session& quietest = *std::ranges::min(players_, {}, keenness);
    remove(quietest);
    quietest.close(Disconnect::seat_crowded);
  }

  void swap_places(Session& one, Session& another) {
    std::swap(group_of(one)[one.place], group_of(another)[another.place]);
    std::swap(one.place, another.place);
  }

  void count(Role role, int change) {
    for (const Seat seat : both_seats) seated_[index_of(seat)] += holds(role, seat) ? change : 0;
  }

  std::vector<Session*> players_;
  std::vector<Session*> spectators_;
  /// The first so many spectators have not been sent the latest state.
  std::size_t spectators_behind_ = 0;
  std::array<int, 2> seated_{};
  bool just_emptied_ = false;
};

}  // namespace ttt
