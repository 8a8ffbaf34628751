#include "base/downtime.hpp"

#include <random>

#include "record/downtime_record.hpp"
#include "unit/catch.hpp"

using namespace ttt;
using namespace std::literals;

TEST_CASE("a lifetime is never cut short by outages, and is exact while few have to be remembered") {
  std::mt19937 random(GENERATE(range(0U, 20U)));
  const auto a_while = [&] { return Millis(1 + random() % 5'000); };
  Instant now(1'800'000'000s);
  Instant up_since = now;
  Downtime downtime;
  downtime.note_uptime(now, up_since);
  /// Moments of service, each with the time that has been served since.
  std::vector<std::pair<Instant, Millis>> starts;
  for (std::size_t outages = 1; outages < 100; ++outages) {
    starts.emplace_back(now, 0ms);
    const Millis served = a_while();
    for (auto& start : starts) start.second += served;
    downtime.note_uptime(now += served, up_since);
    up_since = now += a_while();
    downtime.note_uptime(now, up_since);

    REQUIRE(downtime.outages.size() <= Downtime::most_outages);
    REQUIRE(decode_downtime(encode_downtime(downtime)) == downtime);
    for (const auto& [start, age] : starts) {
      const Instant end = downtime.end_of(age + 1ms, start, up_since);
      REQUIRE((outages < Downtime::most_outages ? end == now + 1ms : end > now));
      REQUIRE(downtime.start_of(age + 1ms, end, up_since) >= start);
      REQUIRE(downtime.start_of(age + 1ms, end - 1ms, up_since) < start);
    }
  }
}

TEST_CASE("until an outage has been noted, everything has a whole lifetime from its end") {
  const Instant start(1'800'000'000s);
  Downtime downtime;
  downtime.note_uptime(start, start);
  const Instant up_since = start + 5h;
  CHECK(downtime.end_of(1h, start, up_since) == up_since + 1h);
  CHECK(downtime.start_of(1h, up_since + 59min, up_since) < start);
  CHECK(downtime.start_of(1h, up_since + 1h, up_since) == up_since);
}

TEST_CASE("a clock that was set back leaves no outage in the future") {
  const Instant start(1'800'000'000s);
  Downtime downtime;
  downtime.note_uptime(start, start);
  downtime.note_uptime(start + 10h, start + 10h);
  downtime.note_uptime(start + 2h, start + 2h);
  CHECK(downtime.end_of(1h, start + 2h, start + 2h) == start + 3h);
}
