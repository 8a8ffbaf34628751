#include "base/short_queue.hpp"

#include <deque>
#include <random>
#include <string>

#include "unit/catch.hpp"

using namespace ttt;

TEST_CASE("a short queue behaves as a deque does") {
  ShortQueue<std::string> queue;
  std::deque<std::string> model;
  std::mt19937 random(1);
  for (int step = 0; step < 1'000; ++step) {
    if (model.empty() || random() % 5 < 2) {
      model.push_back(std::to_string(step));
      queue.push(std::to_string(step));
    } else {
      REQUIRE(queue.pop() == model.front());
      model.pop_front();
    }
    REQUIRE(queue.size() == model.size());
    const std::size_t count = random() % (model.size() + 1);
    std::size_t visited = 0;
    queue.for_first(count, [&](const std::string& item) { REQUIRE(item == model[visited++]); });
    REQUIRE(visited == count);
  }
}
