#pragma once

#include <deque>
#include <list>
#include <map>
#include <utility>

#include "base/address.hpp"

namespace ttt {

/// A queue in which addresses take turns, so that one with a thousand items does not keep everyone else waiting.
/// Each address's items go in order of arrival.
template <class Item>
class FairLine {
 public:
  void add(const Address& address, Item item) {
    const auto [line, is_new] = lines_.try_emplace(address);
    if (is_new) circle_.push_back(line);
    line->second.push_back(std::move(item));
  }

  [[nodiscard]] bool empty() const { return circle_.empty(); }

  /// The item whose turn it is. It keeps its turn until `take`, whatever is added.
  [[nodiscard]] Item& next() { return circle_.front()->second.front(); }

  Item take() {
    Item item = std::move(next());
    const auto line = circle_.front();
    circle_.pop_front();
    line->second.pop_front();
    line->second.empty() ? void(lines_.erase(line)) : circle_.push_back(line);
    return item;
  }

 private:
  using Lines = std::map<Address, std::list<Item>>;

  Lines lines_;
  std::deque<typename Lines::iterator> circle_;
};

}  // namespace ttt
