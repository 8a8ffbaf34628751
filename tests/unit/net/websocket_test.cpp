#include "net/http.hpp"
#include "simulation/node.hpp"
#include "unit/net/loopback.hpp"

using namespace ttt;
using namespace std::literals;

TEST_CASE("a WebSocket that is closed in the middle of a frame is freed, whatever follows") {
  Loopback network;
  Dice dice{1};
  Engine engine{network.loop, dice};
  Node node{engine, {}};
  Site site{network.loop, node.hub, node.telemetry, {.max_connections = 1}, Routes(node.hub, nullptr)};
  Pair& pair = network.connect();
  const std::weak_ptr<Channel> channel = pair.channel;
  serve_http(site, std::move(pair.channel), {});
  pair.say(
      "GET /ws HTTP/1.1\r\nHost: here\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
      "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
  network.run_until([&] { return pair.client_heard().ends_with("\r\n\r\n"); });

  // The pong shows that the text frame's header, which is sent with the ping, has been read.
  constexpr auto ping_and_header_of_two_bytes = "\x89\x80\0\0\0\0\x81\x82\0\0\0\0"sv;
  pair.say(ping_and_header_of_two_bytes);
  network.run_until([&] { return pair.client_heard().ends_with("\x8A\0"sv); });
  network.settle();
  site.websockets.front()->dismiss();
  network.run_until([&] { return pair.client_heard().ends_with("the server is stopping"); });
  network.settle();

  SECTION("nothing") {}
  SECTION("the rest") { pair.say("{}"); }
  SECTION("the rest and a close frame") { pair.say("{}\x88\x80\0\0\0\0"sv); }
  SECTION("the rest and a broken frame") { pair.say("{}\xFF\xFF"); }
  SECTION("bytes that are not UTF-8") { pair.say("\xFF\xFF"); }
  SECTION("the end of the stream") { pair.client.close(); }

  network.settle();
  network.loop.run_for(1s);
  network.settle();
  CHECK(site.websockets.empty());
  CHECK(channel.expired());
}
