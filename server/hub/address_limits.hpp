#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <map>
#include <optional>

#include "base/address.hpp"
#include "base/event_loop.hpp"
#include "base/token_bucket.hpp"
#include "room/error.hpp"

namespace ttt {

/// The rates that apply to one address. Each check gives `rate_limited`, or nothing.
class AddressLimits {
 public:
  /// Past this, the address that was charged longest ago is forgotten.
  static constexpr std::size_t capacity = 65'536;

  AddressLimits(const EventLoop& loop, bool enabled) : loop_(loop), enabled_(enabled) {}

  [[nodiscard]] std::optional<Error> charge_new_room(const Address& address);
  /// For an unknown code or a bad token. Guesses made at once are all paid for, by going into debt.
  void charge_miss(const Address& address);
  /// Whether the address has missed too often to look up a room now.
  [[nodiscard]] std::optional<Error> check_misses(const Address& address) const;

  [[nodiscard]] std::size_t size() const { return index_.size(); }

 private:
  struct Entry {
    Address address;
    TokenBucket new_rooms;
    TokenBucket misses;
  };

  Entry& touch(const Address& address);

  const EventLoop& loop_;
  bool enabled_;
  std::list<Entry> by_recency_;
  /// A tree, since clients choose their addresses and could aim them at one hash bucket.
  std::map<Address, std::list<Entry>::iterator> index_;
};

}  // namespace ttt
