#include "hub/rooms/stored_room.hpp"

#include <algorithm>
#include <utility>

#include "hub/services.hpp"
#include "protocol/text.hpp"
#include "record/filing.hpp"

namespace ttt {
namespace {

/// An operator's deletion carries its time, and an expiry does not. That is how other nodes tell them apart.
Record removal_at(Instant now) { return {.filing = {.at = now}}; }

StoredRoom::Proposal proposal_of(Change&& change, const Context& context) {
  Record record = record_of(change.room, context);
  return {std::move(record), std::move(change)};
}

}  // namespace

StoredRoom::StoredRoom(const Record& record) : lane_(record.filing.lane) {
  if (!record.exists()) {
    content_ = Absent{.removed = record.filing.at != Instant{}};
    return;
  }
  if (record.is_tournament()) {
    content_ = OtherKind{};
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
  lane_ = committed.record.filing.lane;
}

std::optional<StoredRoom::Proposal> StoredRoom::upkeep(const Attendance& here, const Context& context) const {
  if (is_damaged()) {
    auto record = upkeep_of_damage(*std::get<DamagedRecord>(content_), context);
    return record ? std::optional(Proposal{std::move(*record)}) : std::nullopt;
  }
  if (room() == nullptr) return std::nullopt;
  Upkeep upkeep = settle(*room(), here, context);
  if (auto* change = std::get_if<Change>(&upkeep)) return proposal_of(std::move(*change), context);
  if (std::holds_alternative<Expired>(upkeep)) return Proposal{};
  // Release 1.1 filed friends' rooms with the rest, where they would be due long before they expire.
  const bool is_misfiled =
      room()->standing() == Standing::friends && (lane_ == Lane::played || lane_ == Lane::unplayed);
  if (is_misfiled && !room()->has_players_present()) return proposal_of({*room()}, context);
  return std::nullopt;
}

StoredRoom::Judgement StoredRoom::judge(const Job& job, Instant arrived, const Context& context) const {
  if (const auto* setup = std::get_if<std::shared_ptr<const Setup>>(&job.ask)) {
    if (!is_absent()) return LostRace{};
    return propose(open_room(**setup, context), (*setup)->kind == RoomKind::self ? Role::both : Role::host, context);
  }
  if (is_absent()) return no_such_room();
  if (std::holds_alternative<OtherKind>(content_)) {
    return Error{.code = ErrorCode::room_not_found,
                 .message = "that code is a tournament's, not a room's",
                 .is_code_of_other_kind = true};
  }
  if (is_too_new()) return Error{ErrorCode::unavailable, "this room was stored by a newer release than this server's"};
  if (std::holds_alternative<Removal>(job.ask)) return Proposal{removal_at(context.now)};
  if (is_damaged()) return Error{ErrorCode::room_not_found, "this room's stored record is damaged"};

  const auto& command = std::get<Command>(job.ask);
  if (std::holds_alternative<Release>(command) && room()->is_seeking()) return Proposal{};
  Decision decision = decide(*room(), {job.role, arrived}, command, context);
  auto* accepted = std::get_if<Accepted>(&decision);
  if (accepted == nullptr) return std::get<Error>(std::move(decision));
  if (!accepted->change) return Unchanged{accepted->role};
  return propose(std::move(*accepted->change), accepted->role, context);
}

/// No room is moved into a format that some live node cannot read. One that is in it already may go on, and so may
/// a tournament.
StoredRoom::Judgement StoredRoom::propose(Change&& change, Role role, const Context& context) const {
  Proposal proposal = proposal_of(std::move(change), context);
  const bool is_unreadable_to_some = format_of(proposal.record.body) > std::max(format_, context.roster.common_format);
  if (is_unreadable_to_some && proposal.change->room.tournament.empty()) return too_new_for_some_nodes();
  proposal.role = role;
  return proposal;
}

}  // namespace ttt
