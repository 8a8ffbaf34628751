#pragma once

#include <functional>
#include <list>
#include <optional>
#include <string>

#include "hub/address_limits.hpp"
#include "hub/rooms/rooms.hpp"

namespace ttt {

/// Quick match for one variant. One record names the room that is waiting, and is changed by the
/// same commit that opens or fills that room, so pairing works across any number of nodes.
class Matchmaker {
 public:
  Matchmaker(Variant variant, const Services& services, Rooms& rooms, AddressLimits& limits);

  void add(SessionPtr session, std::string name);
  /// Gives whether someone is waiting, on any node, or nothing if the store is unavailable.
  void is_anyone_waiting(std::function<void(std::optional<bool>)> done) const;

 private:
  struct Seeker {
    SessionPtr session;
    std::string name;
    std::string token;
    int attempts = 0;
    bool paid_for_room = false;
  };

  /// Seekers are placed one at a time. Addresses take turns, and each one's seekers go in order of arrival.
  void place_first();
  void take_seat_in(const std::string& code, std::uint64_t queue_revision);
  void open_room_and_wait(std::uint64_t queue_revision);
  [[nodiscard]] Job job_for_first(std::uint64_t queue_revision, std::string queue_body);
  void conclude(const Verdict& verdict);

  Variant variant_;
  std::string queue_key_;
  const Services& services_;
  Rooms& rooms_;
  AddressLimits& limits_;
  /// Each connection adds one at most, and the rate of handshakes bounds those that have closed meanwhile.
  std::list<Seeker> seekers_;
};

}  // namespace ttt
