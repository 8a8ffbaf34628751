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

void Matchmaker::add(Seeker seeker) {
  const bool was_idle = seekers_.empty();
  const Address address = seeker.session->address;
  seekers_.add(address, std::move(seeker));
  if (was_idle) place_first();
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
    if (!queue || ++seekers_.next().attempts > max_attempts) return conclude(store_unavailable());
    if (const auto waiting = read_room_code(queue->body)) return take_seat_in(*waiting, queue->revision);
    open_room_and_wait(queue->revision);
  });
}

void Matchmaker::take_seat_in(const std::string& code, std::uint64_t queue_revision) {
  const auto on_verdict = [this, queue_revision](const Verdict& verdict) {
    // A seeker who leaves deletes their room, but its code stays in the queue's record.
    const bool gone = is_refusal(verdict, ErrorCode::room_not_found) || is_refusal(verdict, ErrorCode::room_full);
    gone ? open_room_and_wait(queue_revision) : conclude(verdict);
  };
  const Write emptied{queue_key_, {queue_revision + 1, nobody_waiting}};
  rooms_.submit(code, seekers_.next().job_to_sit(emptied, std::nullopt, on_verdict));
}

void Matchmaker::open_room_and_wait(std::uint64_t queue_revision) {
  Seeker& seeker = seekers_.next();
  if (!std::exchange(seeker.paid_for_room, true)) {
    if (auto refusal = limits_.charge_new_room(seeker.session->address, services_.is_store_nearly_full()))
      return conclude(std::move(*refusal));
  }
  const std::string code = services_.random.room_code();
  Setup setup;
  setup.variant = variant_;
  setup.host_mark = services_.random.mark();
  setup.time_control = quick_match_clock(variant_);
  rooms_.submit(code, seeker.job_to_wait({queue_key_, {queue_revision + 1, code}}, setup,
                                         [this](const Verdict& verdict) { conclude(verdict); }));
}

void Matchmaker::conclude(const Verdict& verdict) {
  if (!std::holds_alternative<LostRace>(verdict)) {
    const Seeker served = seekers_.take();
    if (const auto* error = std::get_if<Error>(&verdict)) served.session->refuse(*error);
  }
  while (!seekers_.empty() && !seekers_.next().session->is_open()) seekers_.take();
  if (!seekers_.empty()) place_first();
}

}  // namespace ttt
