#include "net/channel.hpp"

#include <array>
#include <deque>
#include <string>

#include <boost/asio/write.hpp>

#include "simulation/virtual_loop.hpp"
#include "unit/catch.hpp"

using namespace ttt;
using namespace std::literals;

namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

/// A channel that reads for as long as it can, and the socket at its other end.
struct Pair {
  void keep_reading() {
    channel->read(asio::buffer(input), [this](error_code error, std::size_t size) {
      heard.append(input.data(), size);
      error ? void(ending = error) : keep_reading();
    });
  }

  void say(std::string_view text) { asio::write(client, asio::buffer(text)); }

  /// All that the client has been sent so far.
  const std::string& client_heard() {
    std::string piece(client.available(), '\0');
    if (!piece.empty()) piece.resize(client.read_some(asio::buffer(piece)));
    return sent += piece;
  }

  tcp::socket client;
  std::shared_ptr<Channel> channel{};
  std::array<char, 8> input{};
  std::string heard{};
  std::string sent{};
  error_code ending{};
};

/// Real sockets on loopback, in virtual time.
struct Network {
  Pair& connect() {
    Pair& pair = pairs.emplace_back(tcp::socket(context));
    pair.client.open(tcp::v4());
    pair.client.set_option(tcp::socket::receive_buffer_size(16'384));
    pair.client.set_option(tcp::no_delay(true));
    pair.client.connect(acceptor.local_endpoint());
    pair.channel = std::make_shared<Channel>(acceptor.accept(context), *poller, send_queue, loop);
    return pair;
  }

  void turn() {
    context.poll();
    loop.run_for(0ms);
  }

  template <class Condition>
  void run_until(Condition done) {
    const auto deadline = std::chrono::steady_clock::now() + 10s;
    for (; !done(); turn()) {
      if (std::chrono::steady_clock::now() > deadline) FAIL("it never happened");
    }
  }

  /// Writes until the kernel takes no more and the channel is backed up. Gives what was written.
  std::string back_up(Pair& pair) {
    std::string written;
    for (int number = 0; !pair.channel->is_backed_up(); ++number) {
      const std::string line = std::to_string(number) + std::string(500, '.');
      pair.channel->write(line);
      written += line;
      turn();
    }
    return written;
  }

  asio::io_context context;
  VirtualLoop loop;
  tcp::acceptor acceptor{context, {asio::ip::address_v4::loopback(), 0}};
  SendQueue send_queue{loop};
  std::deque<Pair> pairs;
  std::optional<Poller> poller{context.get_executor()};
};

}  // namespace

// Each of these is announced by one event, and takes more than one read.
TEST_CASE("a channel reads all that one event stands for") {
  Network network;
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
  Network network;
  Pair& pair = network.connect();
  pair.say("early");
  network.turn();
  pair.keep_reading();
  CHECK(pair.heard.empty());
  network.run_until([&] { return !pair.heard.empty(); });
  CHECK(pair.heard == "early");
}

TEST_CASE("more ready sockets than the poller takes in a turn are all served") {
  Network network;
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
  Network network;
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
  Network network;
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

TEST_CASE("closing sends what was written and ends the read") {
  Network network;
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
  Network network;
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
