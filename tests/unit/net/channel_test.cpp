#include "net/channel.hpp"

#include "unit/net/loopback.hpp"

using namespace ttt;
using namespace std::literals;

// Each of these is announced by one event, and takes more than one read.
TEST_CASE("a channel reads all that one event stands for") {
  Loopback network;
  Pair& pair = network.connect();
  pair.keep_reading();

  SECTION("more than fits the buffer") {
    pair.say("twenty-four letters long");
    network.run_until([&] { return pair.heard.size() == 24; });
    CHECK(pair.heard == "twenty-four letters long");
  }
  SECTION("a few bytes and then the end") {
    pair.say("bye");
    pair.client.close();
    network.run_until([&] { return pair.ending.failed(); });
    CHECK(pair.heard == "bye");
    CHECK(pair.ending == asio::error::eof);
  }
  SECTION("bytes on both sides of urgent data") {
    pair.say("ab");
    pair.client.send(asio::buffer("!"sv), tcp::socket::message_out_of_band);
    pair.say("cd");
    network.run_until([&] { return pair.heard.size() == 4; });
    CHECK(pair.heard == "abcd");
  }
}

TEST_CASE("input that came while nobody was reading is not missed or given before the call returns") {
  Loopback network;
  Pair& pair = network.connect();
  pair.say("early");
  network.turn();
  pair.keep_reading();
  CHECK(pair.heard.empty());
  network.run_until([&] { return !pair.heard.empty(); });
  CHECK(pair.heard == "early");
}

TEST_CASE("more ready sockets than the poller takes in a turn are all served") {
  Loopback network;
  for (int number = 0; number < 700; ++number) {
    Pair& pair = network.connect();
    pair.keep_reading();
    pair.say(std::to_string(number));
    pair.client.close();
  }
  network.run_until(
      [&] { return std::ranges::all_of(network.pairs, [](Pair& pair) { return pair.ending.failed(); }); });
  for (std::size_t number = 0; number < network.pairs.size(); ++number) {
    REQUIRE(network.pairs[number].heard == std::to_string(number));
  }
}

TEST_CASE("a reader may destroy another channel that is ready in the same turn") {
  Loopback network;
  int reads = 0;
  for (Pair* pair : {&network.connect(), &network.connect()}) {
    pair->say("now");
    pair->channel->read(asio::buffer(pair->input), [&](error_code, std::size_t) {
      ++reads;
      for (Pair& each : network.pairs) each.channel.reset();
    });
  }
  network.run_until([&] { return reads > 0; });
  network.turn();
  CHECK(reads == 1);
}

TEST_CASE("writes reach their own channels in order") {
  Loopback network;
  const std::array pairs{&network.connect(), &network.connect()};
  std::array<std::string, 2> written;
  for (std::size_t number = 0; number < 300; ++number) {
    const std::size_t side = number % 3 % 2;
    const std::string line = std::to_string(number) + std::string(number, '.');
    pairs[side]->channel->write(line);
    written[side] += line;
  }
  for (const std::size_t side : {0U, 1U}) {
    network.run_until([&] { return pairs[side]->client_heard().size() >= written[side].size(); });
    CHECK(pairs[side]->sent == written[side]);
  }
}

TEST_CASE("a large write does not wait for the loop, so that it counts toward the backlog") {
  Loopback network;
  Pair& pair = network.connect();
  pair.channel->write(std::string(Channel::max_backlog, '.'));
  CHECK(pair.channel->is_backed_up());
}

TEST_CASE("the poller's end frees every channel, with no help from the loop") {
  Loopback network;
  Pair& pair = network.connect();
  const std::weak_ptr<Channel> channel = pair.channel;
  SECTION("one that only its reader owns") {
    pair.channel->read(asio::buffer(pair.input), [owner = pair.channel](error_code, std::size_t) {});
  }
  SECTION("one that only the send queue owns") { pair.channel->write("last words"); }
  pair.channel.reset();
  REQUIRE(!channel.expired());
  network.poller.reset();
  CHECK(channel.expired());
}

TEST_CASE("closing sends what was written and ends the read") {
  Loopback network;
  Pair& pair = network.connect();
  pair.keep_reading();
  pair.channel->write("last words");
  pair.channel->close();
  CHECK(!pair.ending);
  network.run_until([&] { return pair.ending.failed() && !pair.client_heard().empty(); });
  CHECK(pair.ending == asio::error::operation_aborted);
  CHECK(pair.sent == "last words");
}

TEST_CASE("a channel with a backlog") {
  Loopback network;
  Pair& pair = network.connect();
  const std::string written = network.back_up(pair);
  bool done = false;

  SECTION("hands it over whole and says when") {
    pair.channel->when_drained([&] { done = true; });
    network.run_until([&] { return pair.client_heard().size() >= written.size() && done; });
    CHECK(pair.sent == written);
  }
  SECTION("is cut off past the limit") {
    pair.keep_reading();
    pair.channel->when_drained([&] { done = true; });
    pair.channel->write(std::string(Channel::max_backlog, '.'));
    network.run_until([&] { return pair.ending.failed() && done; });
    CHECK(pair.channel->overflowed());
  }
  SECTION("finishes with no owner, and is gone after a second if nobody reads") {
    const std::weak_ptr<Channel> channel = pair.channel;
    std::exchange(pair.channel, nullptr)->finish([&] { done = true; });
    network.loop.run_for(999ms);
    CHECK(!done);
    network.loop.run_for(1ms);
    CHECK(done);
    CHECK(channel.expired());
  }
}

TEST_CASE("a read's handler of any size is called once and let go") {
  const auto check = [](auto ballast) {
    const auto seen = std::make_shared<std::size_t>();
    ReadHandler handler;
    handler.set([seen, ballast](error_code, std::size_t size) { *seen += size + ballast.size(); });
    handler.call_once({}, 7);
    CHECK(*seen == 7 + ballast.size());
    CHECK(!handler.is_set());
    CHECK(seen.use_count() == 1);
  };
  check(std::array<char, 1>{});
  check(std::array<char, 1'000>{});
}
