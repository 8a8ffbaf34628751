#include "hub/hub.hpp"

#include "protocol/decode.hpp"
#include "protocol/text.hpp"

namespace ttt {
namespace {

constexpr int max_invalid_in_a_row = 100;

template <class... Kinds>
bool is_any_of(const Request& request) {
  return (std::holds_alternative<Kinds>(request) || ...);
}

std::optional<Error> check_place(const Session& session, const Request& request) {
  if (session.room != nullptr && is_any_of<Create, Join, Resume, Watch, Match>(request)) {
    return Error{ErrorCode::already_in_room, "this connection is already in a room; send leave first"};
  }
  if (session.room == nullptr && is_any_of<Play, Sync, Leave>(request)) {
    return Error{ErrorCode::not_in_room, "this connection is in no room; create, join, resume, watch or match first"};
  }
  return std::nullopt;
}

}  // namespace

Hub::Hub(const Services& services, bool rate_limits)
    : services_(services), limits_(services.loop, rate_limits), rooms_(services_) {
  for (std::size_t variant = 0; variant < all_variants().size(); ++variant) {
    matchmakers_.emplace_back(static_cast<Variant>(variant), services_, rooms_, limits_);
  }
}

SessionPtr Hub::connect(Peer& peer, const Address& address) {
  return std::make_shared<Session>(peer, address, services_.loop, services_.telemetry);
}

void Hub::disconnect(Session& session) {
  session.forget_peer();
  if (session.room != nullptr) session.room->remove(session);
}

void Hub::receive(const SessionPtr& session, std::string_view message) {
  // It arrives while the request is decoded.
  if (session->room != nullptr) session->room->prefetch(0);
  session->request_arrived = services_.loop.now();
  auto [id, content] = decode_request(message);
  session->request_id = std::move(id);
  if (const auto* error = std::get_if<Error>(&content)) {
    if (++session->invalid_in_a_row > max_invalid_in_a_row) return session->close(Disconnect::invalid_requests);
    return session->refuse(*error);
  }
  session->invalid_in_a_row = 0;
  auto& request = std::get<Request>(content);
  if (const auto misplaced = check_place(*session, request)) return session->refuse(*misplaced);
  std::visit([&, this](auto& kind) { this->handle(session, std::move(kind)); }, request);
}

void Hub::handle(const SessionPtr& session, Create create) {
  if (const auto refusal = limits_.charge_new_room(session->address)) return session->refuse(*refusal);
  Random& random = services_.random;
  const std::string token = random.token();
  Setup setup{
      .variant = create.variant, .host = {std::move(create.name), hash_token(token)}, .time_control = create.clock};
  if (create.mark == MarkChoice::o) setup.host_mark = Mark::o;
  if (create.mark == MarkChoice::random) setup.host_mark = random.mark();
  if (create.opponent == Opponent::self) setup.kind = RoomKind::self;
  if (create.opponent == Opponent::bot) {
    setup.kind = RoomKind::bot;
    setup.bot =
        Bot{.level = create.level, .seed = create.seed ? *create.seed : random.number(), .varies = !create.seed};
  }
  open_room(session, std::make_shared<const Setup>(std::move(setup)), token);
}

void Hub::open_room(const SessionPtr& session, const std::shared_ptr<const Setup>& setup, const std::string& token) {
  const auto on_verdict = [this, session, setup, token](const Verdict& verdict) {
    const auto* error = std::get_if<Error>(&verdict);
    if (error == nullptr) return;
    error->code == ErrorCode::stale ? open_room(session, setup, token) : session->refuse(*error);
  };
  rooms_.submit(services_.random.room_code(),
                {.ask = setup, .session = session, .entry_token = token, .on_verdict = on_verdict});
}

void Hub::handle(const SessionPtr& session, Join join) {
  // An address that may not look rooms up may still come back to a seat that it holds.
  if (join.token && limits_.check_misses(session->address)) {
    return handle(session, Resume{std::move(join.room), std::move(*join.token)});
  }
  std::string token = join.token ? std::move(*join.token) : services_.random.token();
  Sit sit{{std::move(join.name), hash_token(token)}};
  enter(session, join.room, std::move(sit), std::move(token));
}

void Hub::handle(const SessionPtr& session, Resume resume) {
  const Return command{hash_token(resume.token)};
  enter(session, resume.room, command, std::move(resume.token));
}

void Hub::handle(const SessionPtr& session, const Watch& watch) { enter(session, watch.room, Look{}, {}); }

void Hub::handle(const SessionPtr& session, Match match) {
  matchmakers_[index_of(match.variant)].add(session, std::move(match.name));
}

void Hub::handle(const SessionPtr& session, const Play& play) {
  session->room->submit({.ask = play, .session = session});
}

void Hub::handle(const SessionPtr& session, Sync /*sync*/) {
  session->room->submit({.ask = Look{}, .session = session});
}

void Hub::handle(const SessionPtr& session, Leave /*leave*/) {
  // Leaving cannot fail: if the store is down, the room records it when the store is back.
  const auto reply = [session](const Verdict&) { session->reply(encode_left(session->request_id)); };
  session->room->remove(*session, Job{.ask = Look{}, .on_verdict = reply});
}

void Hub::handle(const SessionPtr& session, Ping /*ping*/) { session->reply(encode_pong(session->request_id)); }

void Hub::enter(const SessionPtr& session, std::string_view typed_code, Command command, std::string token) {
  const auto on_verdict = [session](const Verdict& verdict) {
    if (const auto* error = std::get_if<Error>(&verdict)) session->refuse(*error);
  };
  look_up(typed_code, session->address,
          {.ask = std::move(command), .session = session, .entry_token = std::move(token), .on_verdict = on_verdict});
}

void Hub::peek(std::string_view typed_code, const Address& address, PeekCallback done) {
  auto on_verdict = [this, code = read_room_code(typed_code).value_or(""),
                     done = std::move(done)](const Verdict& verdict) {
    if (const auto* error = std::get_if<Error>(&verdict)) return done(*error);
    const Room& room = *std::get<const Room*>(verdict);
    std::string head;
    std::string body;
    encode_state_head(head, {}, room, Role::spectator);
    encode_state_body(body, code, room, services_.context());
    done(head + body);
  };
  look_up(typed_code, address, {.ask = Look{}, .on_verdict = std::move(on_verdict)});
}

void Hub::look_up(std::string_view typed_code, const Address& address, Job job) {
  const auto limited = limits_.check_misses(address);
  if (limited && !std::holds_alternative<Return>(std::get<Command>(job.ask))) return job.on_verdict(*limited);

  job.on_verdict = [this, address, limited, done = std::move(job.on_verdict)](const Verdict& verdict) {
    const auto* error = std::get_if<Error>(&verdict);
    const bool missed = error && (error->code == ErrorCode::room_not_found || error->code == ErrorCode::bad_token);
    if (!missed) return done(verdict);
    // While limited, a miss must not tell a wrong code from a wrong token.
    if (limited) return done(*limited);
    const Error refusal = limits_.check_misses(address).value_or(*error);
    limits_.charge_miss(address);
    done(refusal);
  };
  const auto code = read_room_code(typed_code);
  if (!code) return job.on_verdict(no_such_room());
  rooms_.submit(*code, std::move(job));
}

}  // namespace ttt
