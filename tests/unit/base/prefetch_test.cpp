#include "base/prefetch.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include "unit/catch.hpp"

using namespace ttt;

namespace {

struct Waiter {
  mutable int fetches = 0;
  void prefetch() const { ++fetches; }
};

}  // namespace

TEST_CASE("items that take turns in order are each fetched once and a group at a time") {
  constexpr std::size_t group = Lookahead<Waiter>::group_size;
  const std::vector<Waiter> waiters(2 * group + 3);
  Lookahead<Waiter> lookahead;
  for (const Waiter& waiter : waiters) lookahead.add(waiter);

  for (std::size_t turn = 0; turn < waiters.size(); ++turn) {
    lookahead.take_turn(waiters[turn]);
    const std::size_t fetched = std::min((turn / group + 1) * group, waiters.size());
    for (std::size_t index = 0; index < waiters.size(); ++index) {
      REQUIRE(waiters[index].fetches == (index < fetched ? 1 : 0));
    }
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
    waiter->fetches = 0;
  }
  CHECK(std::ranges::all_of(waiters, [](const Waiter& waiter) { return waiter.fetches == 0; }));
}
