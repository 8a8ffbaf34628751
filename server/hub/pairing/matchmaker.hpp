#pragma once

#include <functional>
#include <optional>
#include <string>

#include "hub/address_limits.hpp"
#include "hub/pairing/fair_line.hpp"
#include "hub/pairing/seeker.hpp"
#include "hub/rooms/rooms.hpp"

namespace ttt {

/// Quick match for one variant. Its list of waiting rooms is one record, which names one room at most.
class Matchmaker {
 public:
  Matchmaker(Variant variant, const Services& services, Rooms& rooms, AddressLimits& limits);

  void add(Seeker seeker);
  /// Gives whether someone is waiting, on any node, or nothing if the store is unavailable.
  void is_anyone_waiting(std::function<void(std::optional<bool>)> done) const;

 private:
  /// Seekers are placed one at a time.
  void place_first();
  void take_seat_in(const std::string& code, std::uint64_t queue_revision);
  void open_room_and_wait(std::uint64_t queue_revision);
  void conclude(const Verdict& verdict);

  Variant variant_;
  std::string queue_key_;
  const Services& services_;
  Rooms& rooms_;
  AddressLimits& limits_;
  /// Each connection adds one at most, and the rate of handshakes bounds those that have closed meanwhile.
  FairLine<Seeker> seekers_;
};

}  // namespace ttt
