#pragma once

#include <array>
#include <string>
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
  void add(Session& session, LoadedRoom& room, Role role) {
    session.room = &room;
    session.role = role;
    session.place = members_.size();
    members_.push_back(&session);
    count(role, +1);
    just_emptied_ = false;
  }

  void remove(Session& session) {
    members_[session.place] = members_.back();
    members_[session.place]->place = session.place;
    members_.pop_back();
    session.room = nullptr;
    count(session.role, -1);
    just_emptied_ = members_.empty();
  }

  [[nodiscard]] Attendance attendance() const {
    return {{seated_[0] > 0, seated_[1] > 0}, !members_.empty(), just_emptied_};
  }

  /// The store now knows when the room emptied.
  void emptying_recorded() { just_emptied_ = false; }

  [[nodiscard]] const std::vector<Session*>& members() const { return members_; }

 private:
  void count(Role role, int change) {
    for (const Seat seat : both_seats) seated_[index_of(seat)] += holds(role, seat) ? change : 0;
  }

  std::vector<Session*> members_;
  std::array<int, 2> seated_{};
  bool just_emptied_ = false;
};

}  // namespace ttt
