#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <optional>
#include <utility>

namespace ttt {

/// A queue that seldom holds more than one item, and allocates nothing for that one.
template <class Item>
class ShortQueue {
 public:
  [[nodiscard]] bool empty() const { return !front_; }
  [[nodiscard]] std::size_t size() const { return empty() ? 0 : 1 + rest_.size(); }
  [[nodiscard]] Item& front() { return front_.value(); }

  void push(Item&& item) {
    if (empty()) {
      front_.emplace(std::move(item));
    } else {
      rest_.push_back(std::move(item));
    }
  }

  [[nodiscard]] Item pop() {
    Item item = std::move(front());
    front_.reset();
    if (!rest_.empty()) {
      front_.emplace(std::move(rest_.front()));
      rest_.pop_front();
    }
    return item;
  }

  /// There must be at least `count`.
  template <class Visit>
  void for_first(std::size_t count, Visit visit) {
    if (count == 0) return;
    visit(front());
    std::for_each_n(rest_.begin(), count - 1, visit);
  }

 private:
  std::optional<Item> front_;
  std::list<Item> rest_;
};

}  // namespace ttt
