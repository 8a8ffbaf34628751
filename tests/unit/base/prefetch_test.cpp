#include "base/prefetch.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include "unit/catch.hpp"

using namespace ttt;

namespace {

struct Waiter {
  static constexpr std::size_t prefetch_depths = 3;
  mutable std::vector<std::size_t> fetched;
  void prefetch(std::size_t depth) const { fetched.push_back(depth); }
};

}  // namespace

TEST_CASE("an item is fetched one depth deeper in each of the turns before its own") {
  const std::vector<Waiter> waiters(10);
  Lookahead<Waiter> lookahead;
  for (const Waiter& waiter : waiters) lookahead.add(waiter);

  for (std::size_t turn = 0; turn < waiters.size(); ++turn) {
    lookahead.take_turn(waiters[turn]);
    if (turn < Waiter::prefetch_depths) continue;
    REQUIRE(waiters[turn].fetched == std::vector<std::size_t>{0, 1, 2});
    if (turn + 4 >= waiters.size()) continue;
    REQUIRE(waiters[turn + 3].fetched == std::vector<std::size_t>{0});
    REQUIRE(waiters[turn + 4].fetched.empty());
  }
}

// A room may be unloaded as soon as its commit is answered.
TEST_CASE("an item is not touched after its turn whatever the order") {
  const std::vector<Waiter> waiters(100);
  Lookahead<Waiter> lookahead;
  std::vector<const Waiter*> order;
  for (const Waiter& waiter : waiters) lookahead.add(*order.emplace_back(&waiter));
  std::ranges::shuffle(order, std::mt19937(1));

  for (const Waiter* waiter : order) {
    lookahead.take_turn(*waiter);
    waiter->fetched.clear();
  }
  CHECK(std::ranges::all_of(waiters, [](const Waiter& waiter) { return waiter.fetched.empty(); }));
}
