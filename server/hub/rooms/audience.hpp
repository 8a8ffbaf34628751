#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <list>
#include <optional>

#include "base/deferred.hpp"
#include "hub/session.hpp"
#include "protocol/state.hpp"
#include "room/settle.hpp"

namespace ttt {

/// The sessions on this node that are in one room, and which of them have yet to see its latest state.
/// Nothing is queued for a reader that is behind: when it can take a push, it gets the newest state.
class Audience {
 public:
  /// Each is sent every state before the opponent's next move is served, so there must be a limit.
  static constexpr int max_connections_a_seat = 64;

  /// `current_state` encodes the room as it is now, or gives nothing if it cannot be shown.
  Audience(EventLoop& loop, std::function<std::optional<StateMessage>()> current_state);

  void add(Session& session, const Session::Place& place);
  void remove(Session& session);

  /// The room has changed, so everyone is behind until they are sent a state.
  void note_change();
  /// Sends `state` even if the reader is backed up, as a reply may not be skipped.
  void reply(Session& session, const StateMessage& state, const RequestId& id) const;
  /// Players are sent the state now. Spectators follow a few at a time, so that a crowd holds nobody up.
  void push(const StateMessage& state);
  /// The session can take a push again.
  void catch_up(Session& session) const;

  void stop_seeking();
  void close_all(Disconnect cause);

  [[nodiscard]] bool empty() const { return players_.empty() && spectators_.empty(); }
  [[nodiscard]] Attendance attendance() const { return {{seated_[0] > 0, seated_[1] > 0}, !empty(), just_emptied_}; }
  /// The store now knows when the room emptied.
  void emptying_recorded() { just_emptied_ = false; }
  /// When the oldest input from `seat` that the hub has not been given yet reached the server.
  [[nodiscard]] SteadyTime oldest_from(Seat seat) const;

 private:
  [[nodiscard]] std::list<Session*>& group_of(Role role) { return role == Role::spectator ? spectators_ : players_; }
  [[nodiscard]] bool is_owed_a_push(const Session& session) const;
  void push_to_some_spectators();
  void make_space_for(Role role);
  void count(Role role, int change);

  std::function<std::optional<StateMessage>()> current_state_;
  std::list<Session*> players_;
  /// The one who has waited longest for a push is first.
  std::list<Session*> spectators_;
  std::size_t spectators_to_visit_ = 0;
  Deferred visit_spectators_;
  std::uint64_t changes_ = 0;
  std::array<int, 2> seated_{};
  bool just_emptied_ = false;
};

}  // namespace ttt
