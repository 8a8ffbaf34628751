#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "hub/rooms/job.hpp"
#include "record/room_record.hpp"
#include "room/decide.hpp"
#include "room/settle.hpp"

namespace ttt {

/// There is no record.
struct Absent {
  /// An operator deleted it.
  bool removed = false;
};

/// The code is a tournament's.
struct OtherKind {};

/// What the store holds under one code, and what may be done with it. It is `decide` and `settle`
/// widened to the cases in which there is no room to hand them. Like them it is pure.
class StoredRoom {
 public:
  /// What to commit: the record's next value, and what the room then becomes. An empty body deletes it.
  struct Proposal {
    Record record;
    std::optional<Change> change{};
    /// The role that the sender of the job will have.
    Role role = Role::spectator;
  };
  /// The job succeeds in this role, and changes nothing.
  struct Unchanged {
    Role role;
  };
  using Judgement = std::variant<Proposal, Unchanged, Error, LostRace>;

  /// There is no such room.
  StoredRoom() = default;
  explicit StoredRoom(const Record& record);
  /// As it is once the proposal has been committed.
  explicit StoredRoom(Proposal&& committed);

  /// Null unless there is a room that this release can read.
  [[nodiscard]] const Room* room() const { return std::get_if<Room>(&content_); }
  [[nodiscard]] bool is_absent() const { return std::holds_alternative<Absent>(content_); }
  [[nodiscard]] bool is_too_new() const { return std::holds_alternative<TooNew>(content_); }
  [[nodiscard]] bool is_damaged() const { return std::holds_alternative<DamagedRecord>(content_); }
  [[nodiscard]] bool was_removed() const { return is_absent() && std::get<Absent>(content_).removed; }

  /// There must be a room. This node reckons the running turn from `time`, and its next commit stores that.
  void start_turn_at(Instant time) { std::get<Room>(content_).clock.value().turn_began = time; }

  /// What must be stored with nobody asking, if anything. The caller fills in the record's revision.
  [[nodiscard]] std::optional<Proposal> upkeep(const Attendance& here, const Context& context) const;
  [[nodiscard]] Judgement judge(const Job& job, Instant arrived, const Context& context) const;

 private:
  /// Kept whole, so that it can be filed again without being altered.
  using DamagedRecord = std::shared_ptr<const Record>;

  [[nodiscard]] Judgement propose(Change&& change, Role role, const Context& context) const;

  std::variant<Absent, OtherKind, Room, TooNew, DamagedRecord> content_;
  /// The record format that it is in now, or 0.
  std::uint8_t format_ = 0;
  Lane lane_ = Lane::none;
};

}  // namespace ttt
