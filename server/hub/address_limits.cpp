#include "hub/address_limits.hpp"

namespace ttt {
namespace {

struct Limit {
  Rate rate;
  const char* message;
};

constexpr Limit new_room_limit{{20, 1'000}, "too many new rooms from your address"};
constexpr Limit miss_limit{{2, 100}, "too many unknown codes or bad tokens from your address"};

std::optional<Error> check(const TokenBucket& bucket, const Limit& limit, SteadyTime now) {
  const Millis wait = bucket.wait(limit.rate, now);
  if (wait == Millis::zero()) return std::nullopt;
  return Error{.code = ErrorCode::rate_limited, .message = limit.message, .retry_after = wait};
}

}  // namespace

std::optional<Error> AddressLimits::charge_new_room(const Address& address) {
  if (!enabled_) return std::nullopt;
  TokenBucket& bucket = touch(address).new_rooms;
  auto refusal = check(bucket, new_room_limit, loop_.now());
  if (!refusal) bucket.take(new_room_limit.rate, loop_.now());
  return refusal;
}

void AddressLimits::charge_miss(const Address& address) {
  if (enabled_) touch(address).misses.take(miss_limit.rate, loop_.now());
}

std::optional<Error> AddressLimits::check_misses(const Address& address) const {
  const auto found = index_.find(address);
  return found == index_.end() ? std::nullopt : check(found->second->misses, miss_limit, loop_.now());
}

AddressLimits::Entry& AddressLimits::touch(const Address& address) {
  if (const auto found = index_.find(address); found != index_.end()) {
    by_recency_.splice(by_recency_.begin(), by_recency_, found->second);
    return by_recency_.front();
  }
  if (index_.size() == capacity) {
    index_.erase(by_recency_.back().address);
    by_recency_.pop_back();
  }
  by_recency_.push_front({.address = address});
  index_[address] = by_recency_.begin();
  return by_recency_.front();
}

}  // namespace ttt
