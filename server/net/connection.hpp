#pragma once

#include <memory>
#include <utility>

#include "base/address.hpp"
#include "base/turns.hpp"
#include "net/channel.hpp"

namespace ttt {

/// An open HTTP or WebSocket connection. Whatever happens on its channel, it only asks for a turn, and does the
/// work when that comes. So all of the work is charged to its address.
class Connection : public Channel::Owner, public std::enable_shared_from_this<Connection> {
 public:
  /// Starts to end it.
  virtual void dismiss() = 0;

 protected:
  explicit Connection(Turns& turns) : turns_(turns) {}

  /// Calls `take_turn` later, once however often it is asked for meanwhile.
  void ask_for_turn(const Address& address) {
    if (std::exchange(is_waiting_for_turn_, true)) return;
    turns_.add(address, [weak = weak_from_this()] {
      const auto self = weak.lock();
      if (!self) return;
      self->is_waiting_for_turn_ = false;
      self->take_turn();
    });
  }

 private:
  /// Does one small piece of work, such as a frame or a request. The connection outlives the call.
  virtual void take_turn() = 0;

  Turns& turns_;
  bool is_waiting_for_turn_ = false;
};

}  // namespace ttt
