#include "net/channel.hpp"

#include "unit/net/loopback.hpp"

using namespace ttt;
using namespace std::literals;

namespace {

struct CountingOwner : Channel::Owner {
  void on_input() override { ++inputs; }
  void on_drained() override { ++drains; }

  int inputs = 0;
  int drains = 0;
};

struct OneChannel : Loopback {
  OneChannel() { channel->set_owner(owner); }

  std::shared_ptr<CountingOwner> owner = std::make_shared<CountingOwner>();
  std::shared_ptr<Channel> channel = connect();
  Caller& caller = callers.back();
};

}  // namespace

TEST_CASE_METHOD(OneChannel, "a channel notes when input came, however long it then waits") {
  const SteadyTime sent = loop.now();
  caller.say("early");
  run_until([&] { return owner->inputs == 1; });
  caller.say("late");
  caller.socket.close();
  pass(3s);
  CHECK(channel->input() == "early");
  CHECK(channel->input_arrived() == sent);
  CHECK(!channel->has_input_ended());

  channel->consume(5);
  CHECK(owner->inputs == 1);
  run_until([&] { return channel->input() == "late"; });
  channel->consume(4);
  run_until([&] { return channel->has_input_ended(); });
}

TEST_CASE_METHOD(OneChannel, "a channel with a backlog") {
  std::string written;
  for (int number = 0; channel->unsent() < 10'000; ++number) {
    const std::string line = std::to_string(number) + std::string(500, '.');
    channel->write(line);
    written += line;
  }
  // All that the two kernels hold is what a slow reader has to get through before it sees anything new.
  CHECK(written.size() - channel->unsent() < 100'000);

  SECTION("hands it over whole, and says when") {
    run_until([&] { return caller.listen().size() >= written.size() && owner->drains > 0; });
    CHECK(caller.heard == written);
    CHECK(owner->drains == 1);
  }
  SECTION("finishes after sending it, and takes no more") {
    channel->finish();
    channel->write("too late");
    run_until([&] { return caller.is_hung_up_on(); });
    CHECK(caller.heard == written);
    caller.socket.close();
    run_until([&] { return channel->is_closed(); });
  }
  SECTION("gives up finishing after a second if nobody reads") {
    channel->finish();
    pass(999ms);
    CHECK(!channel->is_closed());
    pass(1ms);
    CHECK(channel->is_closed());
  }
  SECTION("is freed by closing, which its owner hears of later") {
    channel->close();
    CHECK(owner->inputs == 0);
    const std::weak_ptr<Channel> weak = std::exchange(channel, nullptr);
    settle();
    CHECK(owner->inputs == 1);
    CHECK(weak.expired());
  }
}
