#include "hub/rooms/stored_room.hpp"

#include <algorithm>
#include <utility>

#include "hub/services.hpp"
#include "protocol/text.hpp"

namespace ttt {
namespace {

/// An operator's deletion carries its time, and an expiry does not. That is how other nodes tell them apart.
Record removal_at(Instant now) { return {.filing = {.at = now}}; }

StoredRoom::Proposal proposal_of(Change&& change, const RoomPolicy& policy) {
  Record record = record_of(change.room, policy);
  return {std::move(record), std::move(change)};
}

/// A damaged record is kept for its lifetime, in case an operator wants it, and then expires.
std::optional<StoredRoom::Proposal> upkeep_of_damage(const Record& damaged, const Context& context) {
  const Filing filing = damaged.filing;
  // Left under its deadline it would be due for ever, and crowd out real deadlines.
  if (filing.lane == Lane::deadline) return {{{.body = damaged.body, .filing = {Lane::played, context.now}}}};
  if (filing.at > context.now - context.policy.lifetime(filing.lane == Lane::played)) return std::nullopt;
  return StoredRoom::Proposal{};
}

}  // namespace

StoredRoom::StoredRoom(const Record& record) {
  if (!record.exists()) {
    content_ = Absent{.removed = record.filing.at != Instant{}};
    return;
  }
  auto decoded = decode_room(record.body);
  if (auto* room = std::get_if<Room>(&decoded)) {
    // Release 1.0 stored names as they were typed.
    room->host.name = clean_name(room->host.name);
    if (room->guest) room->guest->name = clean_name(room->guest->name);
    content_ = std::move(*room);
    format_ = format_of(record.body);
  } else if (std::holds_alternative<TooNew>(decoded)) {
    content_ = TooNew{};
  } else {
    content_ = std::make_shared<const Record>(record);
  }
}

StoredRoom::StoredRoom(Proposal&& committed) {
  if (!committed.change) {
    *this = StoredRoom(committed.record);
    return;
  }
  content_ = std::move(committed.change->room);
  format_ = format_of(committed.record.body);
}

std::optional<StoredRoom::Proposal> StoredRoom::upkeep(const Attendance& here, const Context& context) const {
  if (is_damaged()) return upkeep_of_damage(*std::get<DamagedRecord>(content_), context);
  if (room() == nullptr) return std::nullopt;
  Upkeep upkeep = settle(*room(), here, context);
  if (auto* change = std::get_if<Change>(&upkeep)) return proposal_of(std::move(*change), context.policy);
  return std::holds_alternative<Expired>(upkeep) ? std::optional(Proposal{}) : std::nullopt;
}

StoredRoom::Judgement StoredRoom::judge(const Job& job, Instant arrived, const Context& context) const {
  if (const auto* setup = std::get_if<std::shared_ptr<const Setup>>(&job.ask)) {
    if (!is_absent()) return LostRace{};
    return propose({open_room(**setup, context)}, (*setup)->kind == RoomKind::self ? Role::both : Role::host, context);
  }
  if (is_absent()) return no_such_room();
  if (is_too_new()) return Error{ErrorCode::unavailable, "this room was stored by a newer release than this server's"};
  if (std::holds_alternative<Removal>(job.ask)) return Proposal{removal_at(context.now)};
  if (is_damaged()) return Error{ErrorCode::room_not_found, "this room's stored record is damaged"};

  Decision decision = decide(*room(), {job.role, arrived}, std::get<Command>(job.ask), context);
  auto* accepted = std::get_if<Accepted>(&decision);
  if (accepted == nullptr) return std::get<Error>(std::move(decision));
  if (!accepted->change) return Unchanged{accepted->role};
  return propose(std::move(*accepted->change), accepted->role, context);
}

/// No room is moved into a format that some live node cannot read. One that is in it already may go on.
StoredRoom::Judgement StoredRoom::propose(Change&& change, Role role, const Context& context) const {
  Proposal proposal = proposal_of(std::move(change), context.policy);
  if (format_of(proposal.record.body) > std::max(format_, context.roster.common_format)) {
    return Error{ErrorCode::unavailable,
                 "this needs a newer release than some of the servers run; nothing was changed"};
  }
  proposal.role = role;
  return proposal;
}

}  // namespace ttt
