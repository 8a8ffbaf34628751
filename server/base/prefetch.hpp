#pragma once

// Between two of a connection's turns, a busy server pushes it out of the processor's cache. These fetch
// it back while the turns before are served. Only speed depends on them.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>

namespace ttt {

/// Some bytes in memory. It is never read through, so it may outlive them.
class Extent {
 public:
  Extent() = default;
  Extent(const void* base, std::ptrdiff_t offset, std::size_t size)
      : first_(reinterpret_cast<std::uintptr_t>(base) + static_cast<std::uintptr_t>(offset)), end_(first_ + size) {}

  template <class Object>
  static Extent of(const Object& object) {
    return {&object, 0, sizeof(Object)};
  }

  void prefetch() const {
    constexpr std::uintptr_t cache_line = 64;
    for (std::uintptr_t line = first_ - first_ % cache_line; line < end_; line += cache_line) {
      __builtin_prefetch(reinterpret_cast<const void*>(line));  // NOLINT(performance-no-int-to-ptr)
      asm volatile("");                                         // Or GCC drops the loop, as having no effect.
    }
  }

 private:
  std::uintptr_t first_ = 0;
  std::uintptr_t end_ = 0;
};

/// The memory that some piece of work will touch.
struct Footprint {
  std::array<Extent, 5> extents{};

  void prefetch() const {
    for (const Extent& extent : extents) extent.prefetch();
  }
};

/// Call before each turn. `ahead(n)` is the item n turns away, or null. An item fetches what is `depth`
/// pointers from it, one depth a turn, so that it never waits for a pointer to arrive.
template <class Item, class Ahead>
void prefetch_coming_turns(Ahead ahead) {
  for (std::size_t depth = 0; depth < Item::prefetch_depths; ++depth) {
    if (const Item* item = ahead(Item::prefetch_depths - depth)) item->prefetch(depth);
  }
}

/// Items that wait for a turn, which they mostly get in order.
template <class Item>
class Lookahead {
 public:
  /// `item` must live until its turn.
  void add(const Item& item) { waiting_.push_back(&item); }

  void take_turn(const Item& item) {
    waiting_.front() == &item ? waiting_.pop_front() : void(waiting_.erase(std::ranges::find(waiting_, &item)));
    prefetch_coming_turns<Item>([this](std::size_t n) { return n <= waiting_.size() ? waiting_[n - 1] : nullptr; });
  }

 private:
  std::deque<const Item*> waiting_;
};

}  // namespace ttt
