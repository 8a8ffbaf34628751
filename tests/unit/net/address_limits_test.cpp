#include "hub/address_limits.hpp"

#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include <sstream>

#include "net/client_address.hpp"
#include "simulation/virtual_loop.hpp"
#include "unit/catch.hpp"

using namespace ttt;
using namespace std::literals;

namespace {

struct WatchedLimits {
  WatchedLimits() {
    spdlog::set_default_logger(
        std::make_shared<spdlog::logger>("", std::make_shared<spdlog::sinks::ostream_sink_st>(log)));
    spdlog::default_logger()->set_pattern("%v");
  }
  WatchedLimits(const WatchedLimits&) = delete;
  WatchedLimits& operator=(const WatchedLimits&) = delete;
  ~WatchedLimits() { spdlog::set_default_logger(usual_logger); }

  std::shared_ptr<spdlog::logger> usual_logger = spdlog::default_logger();
  std::ostringstream log;
  VirtualLoop loop;
  AddressLimits limits{loop, true};
  Address one = parse_ip("192.0.2.1")->to_bytes();
  Address other = parse_ip("2001:db8::")->to_bytes();
};

}  // namespace

TEST_CASE_METHOD(WatchedLimits, "in a nearly full store an address gets 100 rooms, and then one every 10 s") {
  for (int count = 0; count < 500; ++count) REQUIRE(!limits.charge_new_room(one));
  for (int count = 0; count < 100; ++count) REQUIRE(!limits.charge_new_room(one, true));
  CHECK(limits.charge_new_room(one, true).value().retry_after == 10s);
  CHECK(!limits.charge_new_room(other, true));
  loop.run_for(10s);
  CHECK(!limits.charge_new_room(one, true));
  CHECK(limits.charge_new_room(one, true));
  CHECK(!limits.charge_new_room(one));
}

TEST_CASE_METHOD(WatchedLimits, "an address that hits limits is named once a minute") {
  for (int count = 0; count < 1'000; ++count) REQUIRE(limits.book_http_request(one) == 0ms);
  CHECK(log.str().empty());
  CHECK(limits.book_http_request(one) == 2ms);
  loop.run_for(59s);
  limits.warn(one, "anything");
  for (int count = 0; count < 200; ++count) limits.charge_miss(other);
  loop.run_for(1s);
  limits.warn(one, "WebSockets");
  CHECK(log.str() ==
        "address 192.0.2.1 hit the limit on HTTP requests\n"
        "address 2001:db8::/64 hit the limit on wrong codes and tokens\n"
        "address 192.0.2.1 hit the limit on WebSockets\n");
}

TEST_CASE_METHOD(WatchedLimits, "however many addresses hit limits, a minute has ten warnings") {
  for (std::uint8_t number = 0; number < 200; ++number) {
    limits.warn({number}, "new rooms");
    loop.run_for(500ms);
  }
  CHECK(std::ranges::count(log.str(), '\n') == 20);
}
