#include "simulation/client.hpp"

namespace ttt {

std::shared_ptr<Link> Client::reconnect(EventLoop& loop, Hub& hub) {
  if (link) link->on_message = nullptr;
  asked_.clear();
  state = nullptr;
  return std::exchange(link, std::make_shared<Link>(loop, hub, [this](const Json& message) { hear(message); }));
}

bool Client::return_to_seat() {
  if (!state.is_null() || token_.empty() || awaits_reply()) return false;
  send({{"type", seat_confirmed_ ? "resume" : "join"}, {"room", room_}, {"token", token_}});
  return true;
}

void Client::act() {
  if (return_to_seat()) return;
  if (state.is_null()) return awaits_reply() ? send({{"type", "ping"}}) : find_a_room();
  if (asked_.size() < 3) play();
}

void Client::find_a_room() {
  const std::size_t choice = dice_.below(10);
  if (choice < 2) return send({{"type", "match"}});
  if (choice < 7 && !invites_.empty()) {
    // The newest, so that several clients race for one seat.
    room_ = invites_.back();
    if (choice == 2) return send({{"type", "watch"}, {"room", room_}});
    token_ = dice_.token();
    seat_confirmed_ = false;
    return send({{"type", "join"}, {"room", room_}, {"token", token_}});
  }
  constexpr std::array opponents{"friend", "friend", "bot", "self"};
  Json create{{"type", "create"}, {"opponent", dice_.pick(opponents)}, {"mark", "random"}};
  if (dice_.one_in(2)) create["variant"] = "classic";
  if (dice_.one_in(2)) create["clock"] = {{"initial_ms", 1'000 + dice_.below(2'000)}};
  send(create);
}

void Client::play() {
  const Json game = state["game"];
  const bool my_turn = !state["legal"].empty() && (state["you"] == "both" || state["you"] == state["turn"]);
  if (my_turn && !dice_.one_in(8)) {
    const Json move{
        {"type", "move"}, {"cell", dice_.pick(state["legal"])}, {"game", game}, {"ply", state["moves"].size()}};
    send(move);
    if (dice_.one_in(10)) send(move);
    return;
  }
  const std::size_t choice = dice_.below(60);
  if (choice == 0) send({{"type", "resign"}, {"game", game}});
  if (choice == 1) send({{"type", "dance"}});
  if (choice == 2 || (choice < 12 && state["you"] == "spectator")) send({{"type", "leave"}});
  if (choice >= 12 && choice < 15) send({{"type", "sync"}});
  if (choice >= 15 && choice < 19) send({{"type", "claim"}, {"game", game}});
  if (choice == 19 || (choice > 40 && state["status"] == "finished")) send({{"type", "new_game"}, {"game", game}});
}

void Client::send(Json request) {
  request["id"] = ++last_id_;
  link->write(request.dump());
  asked_.push_back({std::move(request), referee_.shown(room_)});
}

void Client::hear(const Json& message) {
  const bool is_state = message["type"] == "state";
  insist(is_state || !just_joined_, "a state follows joined");
  if (message.contains("id")) {
    on_reply(message);
  } else {
    insist(is_state && (just_joined_ || !state.is_null()), "only states are pushed, and only inside a room");
  }
  if (!is_state) return;

  referee_.on_state(message);
  insist(message["room"] == room_ && message["version"] >= least_version_, "nothing that was shown is lost");
  least_version_ = message["version"];
  state = message;
  if (std::exchange(just_joined_, false) && !token_.empty()) referee_.on_seated(state, token_);
}

void Client::on_reply(const Json& reply) {
  insist(awaits_reply() && asked_.front().request["id"] == reply["id"], "each request gets one reply, in order");
  const Asked asked = std::move(asked_.front());
  asked_.pop_front();
  const Json& type = reply["type"];
  if (type == "state") least_version_ = std::max(least_version_, asked.shown);
  if (type == "left") {
    state = nullptr;
    if (!dice_.one_in(4)) token_.clear();
  }
  if (type == "joined") {
    room_ = reply["room"];
    token_ = reply["token"].is_null() ? "" : reply["token"].get<std::string>();
    least_version_ = asked.request.contains("room") ? asked.shown : 0;
    seat_confirmed_ = just_joined_ = true;
    if (asked.request["type"] == "create") invites_.push_back(room_);
  }
  if (type != "error") return;

  const auto code = reply["code"].get<std::string>();
  ++referee_.tally[code];
  insist(code != "bad_token", "a token keeps its seat");
  insist(code != "room_not_found" || referee_.stored(room_) == nullptr, "a stored room is found");
  if (code == "room_full" || code == "room_not_found") token_.clear();
}

}  // namespace ttt
