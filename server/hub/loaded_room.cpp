#include "hub/loaded_room.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "record/room_record.hpp"

namespace ttt {
namespace {

constexpr Millis rest_after_failure{250};
constexpr std::size_t spectators_at_once = 32;
constexpr int races_before_claiming = 2;

/// Some writes only keep a room alive, and are not worth a message.
bool looks_different(const Room& before, const Room& after) {
  if (before.version != after.version) return true;
  if (before.up_since != after.up_since && after.status() == Status::playing) return true;
  return std::ranges::any_of(both_seats, [&](Seat seat) {
    const Player* was = before.player(seat);
    const Player* is = after.player(seat);
    return was != nullptr && is != nullptr && was->connected() != is->connected();
  });
}

/// Only the node that commits a change counts it.
void count_change(Telemetry& telemetry, std::string_view code, const std::optional<Room>& before, const Room& after) {
  if (!before) {
    spdlog::debug("room {} created: {}, {}", code, name_of(after.game.variant()), name_of(after.kind));
    return telemetry.room_created();
  }
  if (after.game.moves().size() > before->game.moves().size()) telemetry.move_played();
  if (const auto& outcome = after.game.outcome(); outcome && !before->game.outcome()) {
    spdlog::debug("room {} finished game {}: {}", code, after.game_number, name_of(outcome->reason));
    telemetry.game_finished(after.game.variant(), outcome->reason);
  }
}

}  // namespace

LoadedRoom::LoadedRoom(std::string code, const Services& services, Lookahead<LoadedRoom>& committing,
                       std::function<void(const std::string&)> unload)
    : code_(std::move(code)),
      services_(services),
      committing_(committing),
      unload_(std::move(unload)),
      timer_(services.loop.make_timer([this] { wake(); })) {}

void LoadedRoom::submit(Job&& job) {
  if (job.session && !job.entry_token) job.role = job.session->role;
  jobs_.push(std::move(job));
  resting_ = false;
  advance();
}

void LoadedRoom::remove(Session& session, std::optional<Job> then) {
  audience_.remove(session);
  if (then) return submit(std::move(*then));
  advance();
}

void LoadedRoom::wake() {
  timer_set_for_ = Instant::max();
  resting_ = false;
  advance();
}

void LoadedRoom::on_news(Record record) {
  if (!held_news_ || held_news_->revision < record.revision) held_news_ = std::make_unique<Record>(std::move(record));
  advance();
}

void LoadedRoom::prefetch(std::size_t depth) const {
  if (depth == 0) return Extent::of(*this).prefetch();
  if (depth == 1) Extent(answered_.data(), 0, sizeof(SessionPtr)).prefetch();
  audience_.prefetch(depth - 1);
}

void LoadedRoom::advance() {
  // A call from inside a step, or from a verdict, is picked up when that has finished.
  if (advancing_ || in_flight_) return;
  advancing_ = true;
  while (!in_flight_ && step()) {
  }
  advancing_ = false;
  if (in_flight_ || audience_.has_spectators_behind()) return;
  lost_races_ = 0;

  const bool in_doubt = needs_load_ || !services_.store.is_ready();
  if (audience_.empty() && !(in_doubt && involved_)) return unload_(code_);
  if (room_ && !in_doubt) wake_at(next_upkeep(*room_, services_.policy));
}

bool LoadedRoom::step() {
  if (audience_.has_spectators_behind()) return update_some_spectators();
  if (resting_ || !services_.store.is_ready()) {
    release_answered();
    if (jobs_.empty()) return false;
    finish_job(store_unavailable());
    return true;
  }
  // Requests check the cache for themselves, and a stream of news must not keep them waiting.
  if (held_news_ && jobs_.empty() && answered_.empty()) {
    const auto news = std::move(held_news_);
    if (revision_ > 0 && news->revision > revision_) adopt_record(std::move(*news));
    return true;
  }
  if (needs_load_) {
    load();
    return true;
  }
  const Context context = services_.context();
  if (do_upkeep(context)) return true;
  release_answered();
  if (jobs_.empty()) return held_news_ != nullptr;
  serve(jobs_.front(), context);
  return true;
}

/// A crowd is served a slice at a time, so that other rooms get turns in between. This room waits,
/// so that no state overtakes another.
bool LoadedRoom::update_some_spectators() {
  audience_.update_spectators(StateMessage(code_, room_.value(), services_.context()), spectators_at_once);
  if (!audience_.has_spectators_behind()) return true;
  wake_at(services_.store.now());
  return false;
}

bool LoadedRoom::do_upkeep(const Context& context) {
  if (!room_) return damaged_ && clear_away_damage(context);
  Upkeep upkeep = settle(*room_, audience_.attendance(), context);
  if (std::holds_alternative<Settled>(upkeep)) return false;
  auto* next = std::get_if<Room>(&upkeep);
  propose(next != nullptr ? std::optional(std::move(*next)) : std::nullopt, nullptr);
  return true;
}

/// A damaged record is kept for its lifetime, in case an operator wants it, and then expires.
bool LoadedRoom::clear_away_damage(const Context& context) {
  const Filing filing = damaged_->filing;
  if (filing.lane == Lane::deadline) {
    // Left here it would be due for ever, and crowd out real deadlines.
    proposal_ = {};
    needs_load_ = true;
    commit({.writes = {Write{code_, {revision_ + 1, damaged_->body, {Lane::played, context.now}}}}});
    return true;
  }
  if (filing.at > context.now - context.policy.lifetime(filing.lane == Lane::played)) return false;
  propose(std::nullopt, nullptr);
  return true;
}

void LoadedRoom::serve(Job& job, const Context& context) {
  if (job.entry_token && !job.session->is_open()) return finish_job(Error{ErrorCode::not_in_room, "it has gone"});
  Decision decision = judge(job, context);
  auto* accepted = std::get_if<Accepted>(&decision);
  if (accepted != nullptr && accepted->next) {
    if (lost_races_ > max_attempts) return finish_job(store_unavailable());
    proposal_.role = accepted->role;
    return propose(std::move(accepted->next), &job);
  }
  // A commit checks the cache by itself. Any other answer needs it checked first.
  if (services_.store.is_shared() && !job.saw_fresh_record) return load();
  if (accepted == nullptr) return finish_job(std::get<Error>(std::move(decision)));
  job.role = accepted->role;
  if (job.session) show(job, StateMessage(code_, room_.value(), context));
  finish_job(&room_.value());
}

Decision LoadedRoom::judge(const Job& job, const Context& context) const {
  if (const auto* setup = std::get_if<std::shared_ptr<const Setup>>(&job.ask)) {
    if (revision_ > 0) return Error{ErrorCode::stale, "the code is taken"};
    return Accepted{(*setup)->kind == RoomKind::self ? Role::both : Role::host, open_room(**setup, context)};
  }
  if (damaged_) return Error{ErrorCode::room_not_found, "this room's stored record is damaged"};
  if (!room_) return no_such_room();
  return decide(*room_, job.role, std::get<Command>(job.ask), context);
}

void LoadedRoom::load() {
  needs_load_ = false;
  in_flight_ = true;
  services_.store.load(code_, [this, jobs_covered = jobs_.size()](std::optional<Record> record) {
    if (record) {
      jobs_.for_first(jobs_covered, [](Job& job) { job.saw_fresh_record = true; });
      adopt_record(std::move(*record));
    } else {
      on_store_failure();
    }
    in_flight_ = false;
    advance();
  });
}

void LoadedRoom::propose(std::optional<Room>&& next, Job* job) {
  Commit change{.writes = {Write{code_, {.revision = revision_ + 1}}}};
  if (next) {
    change.writes.front().record.body = encode_room(*next);
    change.writes.front().record.filing = filing_of(*next, services_.policy);
  }
  if (job != nullptr && job->companion) change.writes.push_back(*job->companion);
  change.claims_turn = lost_races_ >= races_before_claiming;
  proposal_.room = std::move(next);
  proposal_.for_job = job != nullptr;
  proposal_.records_emptying = job == nullptr && audience_.attendance().just_emptied;
  commit(std::move(change));
}

void LoadedRoom::commit(Commit&& commit) {
  in_flight_ = true;
  involved_ = true;
  proposal_.sent = services_.loop.now();
  committing_.add(*this);
  services_.store.commit(std::move(commit), [this](CommitResult result) {
    committing_.take_turn(*this);
    services_.telemetry.commit_took(services_.loop.now() - proposal_.sent);
    on_commit(result);
    in_flight_ = false;
    advance();
  });
}

void LoadedRoom::on_commit(CommitResult result) {
  Job* job = proposal_.for_job ? &jobs_.front() : nullptr;
  lost_races_ = result == CommitResult::conflict ? lost_races_ + 1 : 0;
  switch (result) {
    case CommitResult::committed:
      if (proposal_.records_emptying) audience_.emptying_recorded();
      if (proposal_.room) count_change(services_.telemetry, code_, room_, *proposal_.room);
      revision_ = proposal_.room ? revision_ + 1 : 0;
      damaged_.reset();
      if (job != nullptr) job->role = proposal_.role;
      adopt(std::move(proposal_.room), job);
      if (job != nullptr) finish_job(&room_.value());
      break;
    case CommitResult::conflict:
      needs_load_ = true;
      if (job != nullptr && job->companion) finish_job(Error{ErrorCode::stale, "another seeker was quicker"});
      break;
    case CommitResult::full:
      if (job != nullptr) finish_job(Error{ErrorCode::server_full, "the server holds as many rooms as it may"});
      break;
    case CommitResult::unavailable: on_store_failure(); break;
  }
}

void LoadedRoom::on_store_failure() {
  needs_load_ = true;
  resting_ = true;
  wake_at(services_.store.now() + rest_after_failure);
}

void LoadedRoom::adopt_record(Record record) {
  revision_ = record.exists() ? record.revision : 0;
  std::optional<Room> room = decode_room(record.body);
  damaged_ = record.exists() && !room ? std::make_unique<Record>(std::move(record)) : nullptr;
  if (damaged_) spdlog::error("the stored record of room {} is damaged; other rooms are not affected", code_);
  adopt(std::move(room), nullptr);
}

void LoadedRoom::adopt(std::optional<Room>&& next, const Job* job) {
  const bool is_news = room_ && next && looks_different(*room_, *next);
  const bool was_seeking = !next && room_ && room_->is_seeking();
  room_ = std::move(next);
  // Nothing would ever reach whoever is waiting here, so they must be told to ask again.
  if (was_seeking) audience_.close_all(Disconnect::room_lost);
  if (!room_ || (job == nullptr && (!is_news || audience_.empty()))) return;

  const StateMessage state(code_, *room_, services_.context());
  if (job != nullptr) show(*job, state);
  if (is_news) audience_.announce(state, job != nullptr ? job->session.get() : nullptr);
}

void LoadedRoom::show(const Job& job, const StateMessage& state) {
  Session& session = *job.session;
  if (!job.entry_token) return state.send_to(session, session.request_id);
  if (!session.is_open()) return;
  audience_.add(session, *this, job.role);
  involved_ = true;
  session.send(encode_joined(session.request_id, code_, *job.entry_token));
  state.send_to(session, {});
}

void LoadedRoom::finish_job(const Verdict& verdict) {
  Job job = jobs_.pop();
  const auto* error = std::get_if<Error>(&verdict);
  if (error == nullptr && job.session) answered_.push_back(std::move(job.session));
  if (job.on_verdict) {
    job.on_verdict(verdict);
  } else if (error != nullptr) {
    job.session->refuse(*error);
  }
}

void LoadedRoom::release_answered() {
  for (const SessionPtr& session : answered_) session->finish_request();
  answered_.clear();
}

/// The timer is only ever brought forward. Waking early costs one look, and most moves cost nothing.
void LoadedRoom::wake_at(Instant when) {
  if (when >= timer_set_for_) return;
  timer_set_for_ = when;
  timer_->set(when - services_.store.now());
}

}  // namespace ttt
