#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>

namespace ttt {

/// Asks the processor to bring `object` into its cache, without waiting for it.
template <class Object>
void prefetch_bytes_of(const Object& object) {
  constexpr std::size_t cache_line = 64;
  const auto* bytes = reinterpret_cast<const char*>(&object);
  for (std::size_t offset = 0; offset < sizeof(Object); offset += cache_line) __builtin_prefetch(bytes + offset);
}

/// Items that wait for a turn, which they mostly get in order. It calls `prefetch` on the next few
/// together, so that their cache misses overlap. Only speed depends on it.
template <class Item>
class Lookahead {
 public:
  static constexpr std::size_t group_size = 8;

  /// `item` must live until its turn.
  void add(const Item& item) { waiting_.push_back(&item); }

  void take_turn(const Item& item) {
    if (fetched_ == 0) {
      fetched_ = std::min(group_size, waiting_.size());
      for (std::size_t index = 0; index < fetched_; ++index) waiting_[index]->prefetch();
    }
    --fetched_;
    waiting_.erase(std::ranges::find(waiting_, &item));
  }

 private:
  std::deque<const Item*> waiting_;
  std::size_t fetched_ = 0;
};

}  // namespace ttt
