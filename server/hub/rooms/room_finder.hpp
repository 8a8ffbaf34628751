#pragma once

#include <string_view>

#include "hub/address_limits.hpp"
#include "hub/rooms/rooms.hpp"

namespace ttt {

/// The way to a room for someone who names it by its code. It holds them to the limit on guessing.
class RoomFinder {
 public:
  RoomFinder(EventLoop& loop, Rooms& rooms, AddressLimits& limits) : loop_(loop), rooms_(rooms), limits_(limits) {}

  /// Runs `job`, which must have a command and an `on_verdict`, in the room that `typed_code` stands for.
  void submit(std::string_view typed_code, const Address& address, Job job);

 private:
  EventLoop& loop_;
  Rooms& rooms_;
  AddressLimits& limits_;
};

}  // namespace ttt
