#include "hub/pairing/matchmaker.hpp"

#include <utility>

#include "protocol/text.hpp"

namespace ttt {
namespace {

/// The record is never deleted, so that its revision never repeats.
constexpr const char* nobody_waiting = "-";

}  // namespace

Matchmaker::Matchmaker(Variant variant, const Services& services, Rooms& rooms, AddressLimits& limits)
    : variant_(variant),
      queue_key_("match:" + std::string(name_of(variant))),
      services_(services),
      rooms_(rooms),
      limits_(limits) {}

void Matchmaker::add(SessionPtr session, std::string name) {
  seekers_.push_back({std::move(session), std::move(name), services_.random.token()});
  if (seekers_.size() == 1) place_first();
}

void Matchmaker::is_anyone_waiting(std::function<void(std::optional<bool>)> done) const {
  services_.store.load(queue_key_, [this, done = std::move(done)](const std::optional<Record>& queue) {
    if (!queue) return done(std::nullopt);
    const auto code = read_room_code(queue->body);
    if (!code) return done(false);
    // The record still names the room of a seeker who has left, so the room itself is asked.
    rooms_.submit(*code, {.ask = Look{}, .on_verdict = [done](const Verdict& verdict) {
                            if (is_refusal(verdict, ErrorCode::unavailable)) return done(std::nullopt);
                            done(std::holds_alternative<Done>(verdict) && std::get<Done>(verdict).room->is_seeking());
                          }});
  });
}

void Matchmaker::place_first() {
  services_.store.load(queue_key_, [this](const std::optional<Record>& queue) {
    if (!queue || ++seekers_.front().attempts > max_attempts) return conclude(store_unavailable());
    if (const auto waiting = read_room_code(queue->body)) return take_seat_in(*waiting, queue->revision);
    open_room_and_wait(queue->revision);
  });
}

void Matchmaker::take_seat_in(const std::string& code, std::uint64_t queue_revision) {
  const Seeker& seeker = seekers_.front();
  Job job = job_for_first(queue_revision, nobody_waiting);
  job.ask = Sit{.newcomer = {seeker.name, hash_token(seeker.token)}, .by_match = true};
  job.on_verdict = [this, queue_revision](const Verdict& verdict) {
    // A seeker who leaves deletes their room, but its code stays in the queue's record.
    const bool gone = is_refusal(verdict, ErrorCode::room_not_found) || is_refusal(verdict, ErrorCode::room_full);
    gone ? open_room_and_wait(queue_revision) : conclude(verdict);
  };
  rooms_.submit(code, std::move(job));
}

void Matchmaker::open_room_and_wait(std::uint64_t queue_revision) {
  Seeker& seeker = seekers_.front();
  if (!std::exchange(seeker.paid_for_room, true)) {
    if (auto refusal = limits_.charge_new_room(seeker.session->address, services_.is_store_nearly_full()))
      return conclude(std::move(*refusal));
  }
  const std::string code = services_.random.room_code();
  Job job = job_for_first(queue_revision, code);
  job.ask = std::make_shared<const Setup>(Setup{.kind = RoomKind::match,
                                                .variant = variant_,
                                                .host = {seeker.name, hash_token(seeker.token)},
                                                .host_mark = services_.random.mark()});
  job.on_verdict = [this](const Verdict& verdict) { conclude(verdict); };
  rooms_.submit(code, std::move(job));
}

Job Matchmaker::job_for_first(std::uint64_t queue_revision, std::string queue_body) {
  const Seeker& seeker = seekers_.front();
  return {.session = seeker.session,
          .entry_token = seeker.token,
          .companion = std::make_shared<const Write>(Write{queue_key_, {queue_revision + 1, std::move(queue_body)}})};
}

void Matchmaker::conclude(const Verdict& verdict) {
  if (!std::holds_alternative<LostRace>(verdict)) {
    if (const auto* error = std::get_if<Error>(&verdict)) seekers_.front().session->refuse(*error);
    const Address served = seekers_.front().session->address;
    seekers_.pop_front();
    // Addresses take turns, so that one with a thousand seekers does not keep everyone else waiting.
    const auto has_had_turn = [&](const Seeker& seeker) { return seeker.session->address == served; };
    seekers_.sort([&](const Seeker& a, const Seeker& b) { return !has_had_turn(a) && has_had_turn(b); });
  }
  while (!seekers_.empty() && !seekers_.front().session->is_open()) seekers_.pop_front();
  if (!seekers_.empty()) place_first();
}

}  // namespace ttt
