#pragma once

#include <list>
#include <string>
#include <vector>

#include "simulation/link.hpp"

// A server and its clients for tests that tell one story, in virtual time.
namespace ttt {

using namespace std::chrono_literals;

/// `actual`, cut down to the members that `model` has, at every depth.
[[nodiscard]] Json fields_like(const Json& actual, const Json& model);

/// Checks only the members that the JSON text `expected` names.
#define CHECK_FIELDS(actual, expected) CHECK(fields_like(actual, Json::parse(expected)) == Json::parse(expected))

/// A client that keeps everything it hears.
struct Visitor {
  Visitor(VirtualLoop& on, Node& node, const Address& address);

  /// Sends JSON text, and lets a moment pass. Gives the reply, or the state that follows a `joined`.
  Json ask(const std::string& request);
  /// The same, for a request that names `host`'s room. `resume` also takes `host`'s token.
  Json ask(const char* type, const Visitor& host, Json more = Json::object());
  Json move(int cell);
  /// Ends the connection, and lets a moment pass.
  void drop();

  VirtualLoop& loop;
  std::vector<Json> heard;
  /// The latest that was heard.
  Json state;
  std::string room;
  std::string token;
  Link link;
};

/// The host and the guest of a room. X is the host until the marks swap.
struct Pair {
  /// Plays the cells in turn, and gives the last reply.
  Json play(const std::vector<int>& cells) const;  // NOLINT(modernize-use-nodiscard): often only the moves matter

  Visitor& x;
  Visitor& o;
};

struct World {
  explicit World(const RoomPolicy& with = {}, bool shared = false);

  Visitor& connect(std::uint8_t address = 0, Node* through = nullptr);
  /// Connects and sends a request that is to enter a room.
  Visitor& enter(const std::string& request, std::uint8_t address = 0);
  Visitor& enter(const char* type, const Visitor& host, Node* through = nullptr);
  /// `fields` are further members for `create`.
  Pair start_game(const std::string& fields = "{}");

  void kill_node();
  /// Kills the node if it is alive, and starts another after `downtime`.
  void restart(Millis downtime = 1s);
  Node& add_node();

  /// The answer to a query as JSON: its body, or the error message.
  Json query(const std::function<void(Queries&, Queries::Answer)>& ask);
  Json peek(const std::string& code);
  Json past_games(const std::string& code);
  Json table(const std::string& code);

  VirtualLoop loop;
  Dice dice{1};
  Backend backend{loop, dice};
  RoomPolicy policy;
  std::unique_ptr<Node> node;
  std::list<Node> other_nodes;
  std::list<Visitor> visitors;
};

/// A world whose store is shared, as Redis is.
struct Cluster : World {
  Cluster() : World({}, true) {}
};

}  // namespace ttt
