#include "simulation/world.hpp"

namespace ttt {
namespace {

/// Long enough for several calls to the store, each of which takes 2 ms.
constexpr Millis a_moment = 20ms;

}  // namespace

Json fields_like(const Json& actual, const Json& model) {
  if (!actual.is_object() || !model.is_object()) return actual;
  Json kept = Json::object();
  for (const auto& member : model.items()) {
    if (actual.contains(member.key())) kept[member.key()] = fields_like(actual[member.key()], member.value());
  }
  return kept;
}

Visitor::Visitor(VirtualLoop& on, Node& node, const Address& address)
    : loop(on),
      link(
          node,
          [this](const Json& message) {
            heard.push_back(message);
            if (message["type"] == "state") state = message;
            if (message["type"] != "joined") return;
            room = message["room"];
            token = message["token"].is_null() ? "" : message["token"].get<std::string>();
          },
          address) {}

Json Visitor::ask(const std::string& request) {
  Json tagged = Json::parse(request);
  const std::size_t id = heard.size();
  tagged["id"] = id;
  link.write(tagged.dump());
  loop.run_for(a_moment);
  for (std::size_t index = id; index < heard.size(); ++index) {
    if (heard[index].value("id", Json()) == id) return heard.at(heard[index]["type"] == "joined" ? index + 1 : index);
  }
  throw std::runtime_error("no reply to " + request);
}

Json Visitor::ask(const char* type, const Visitor& host, Json more) {
  more.emplace("type", type);
  more.emplace("room", host.room);
  if (more["type"] == "resume") more.emplace("token", host.token);
  return ask(more.dump());
}

Json Visitor::move(int cell) { return ask(Json{{"type", "move"}, {"cell", cell}}.dump()); }

void Visitor::drop() {
  link.hang_up();
  loop.run_for(a_moment);
}

Json Pair::play(const std::vector<int>& cells) const {
  Json reply;
  for (const int cell : cells) {
    reply = (x.state["turn"] == x.state["you"] ? x : o).move(cell);
    if (reply["type"] != "state") throw std::runtime_error("a move was refused: " + reply.dump());
  }
  return reply;
}

World::World(const RoomPolicy& with, bool shared) : policy(with) {
  backend.shared = shared;
  node = std::make_unique<Node>(backend, policy, true);
}

Visitor& World::connect(std::uint8_t address, Node* through) {
  return visitors.emplace_back(loop, through != nullptr ? *through : *node, Address{address});
}

Visitor& World::enter(const std::string& request, std::uint8_t address) {
  Visitor& visitor = connect(address);
  if (visitor.ask(request)["type"] != "state") throw std::runtime_error("not let in: " + visitor.heard.back().dump());
  return visitor;
}

Visitor& World::enter(const char* type, const Visitor& host, Node* through) {
  Visitor& visitor = connect(0, through);
  if (visitor.ask(type, host)["type"] != "state")
    throw std::runtime_error("not let in: " + visitor.heard.back().dump());
  return visitor;
}

Pair World::start_game(const std::string& fields) {
  Json create = Json::parse(fields);
  create["type"] = "create";
  Visitor& host = enter(create.dump());
  return {host, enter("join", host)};
}

void World::kill_node() {
  if (!node) return;
  for (Visitor& visitor : visitors) {
    if (visitor.link.leads_to(*node)) visitor.link.sever();
  }
  node.reset();
}

void World::restart(Millis downtime) {
  kill_node();
  loop.run_for(downtime);
  node = std::make_unique<Node>(backend, policy, true);
}

Node& World::add_node() {
  Node& added = other_nodes.emplace_back(backend, policy, true);
  loop.run_for(a_moment);
  return added;
}

Json World::query(const std::function<void(Queries&, Queries::Answer)>& ask) {
  std::optional<std::string> text;
  ask(node->hub.queries(), [&](const std::variant<std::string, Error>& result) {
    const auto* error = std::get_if<Error>(&result);
    text = error != nullptr ? encode_error({}, *error) : std::get<std::string>(result);
  });
  if (text) throw std::logic_error("a query was answered before its call returned");
  loop.run_for(a_moment);
  return text.value().empty() ? Json() : Json::parse(*text);
}

Json World::peek(const std::string& code) {
  return query([&](Queries& queries, const auto& answer) { queries.peek(code, {}, answer); });
}

Json World::table(const std::string& code) {
  return query([&](Queries& queries, const auto& answer) { queries.table(code, {}, answer); });
}

Json World::past_games(const std::string& code) {
  return query([&](Queries& queries, const auto& answer) { queries.past_games(code, {}, answer); });
}

}  // namespace ttt
