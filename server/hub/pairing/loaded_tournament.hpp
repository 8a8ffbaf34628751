#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "hub/address_limits.hpp"
#include "hub/pairing/fair_line.hpp"
#include "hub/pairing/seeker.hpp"
#include "hub/pairing/stored_tournament.hpp"
#include "hub/pairing/tournament_rooms.hpp"
#include "tournament/decide.hpp"
#include "tournament/pairing.hpp"

namespace ttt {

/// A request that waits its turn in a tournament.
struct TournamentJob {
  /// The job succeeded. The references are valid during the callback.
  struct Shown {
    const Tournament& tournament;
    const TableMessage& table;
    /// The sender's number, if they have entered by this job.
    EntrantNumber entrant;
  };
  /// There is nothing to show: the tournament has been discarded, or the seeker has been seated or has gone.
  struct Finished {};
  /// The seeker needs a new room, for which their address must first wait this long.
  struct Postponed {
    Millis wait;
  };
  /// `LostRace` means that a new tournament's code is taken.
  using Result = std::variant<Shown, Finished, Postponed, LostRace, Error>;

  /// A `Tournament` opens it, and a `Look` only reads it.
  std::variant<Look, Tournament, TournamentCommand, Seeker> ask;
  Address address{};
  std::function<void(const Result&)> done;
  /// The tournament's `RecordCopy::mark()` when the job arrived.
  std::uint64_t arrival_mark = 0;
};

/// A tournament while this node has business with it. Like a room it takes one step at a time: first the results that
/// its rooms have reported, then the next job. Each change is decided, then committed, and only then shown.
class LoadedTournament final : public Resident {
 public:
  LoadedTournament(std::string code, const Services& services, Rooms& rooms, AddressLimits& limits,
                   std::function<void()> on_idle);

  void submit(TournamentJob job);
  void report(const std::string& room, std::optional<PastGame> game) { its_rooms_.note(room, std::move(game)); }

  [[nodiscard]] RecordCopy& copy() override { return copy_; }
  void wake() override;
  void wake_as_due() override;
  [[nodiscard]] bool is_idle() const override;
  [[nodiscard]] bool is_too_new() const override { return stored_.is_too_new(); }

 private:
  /// The commit under way.
  struct Pending {
    StoredTournament next;
    /// Set if it is for the job whose turn it is: the entrant's number, or 0.
    std::optional<EntrantNumber> for_job;
  };

  void on_record(const Record& record) override;
  void on_load_failed() override { refuse_everyone(); }
  void on_commit(CommitResult result) override;
  void on_state_changed() override { work_.schedule(); }

  void work();
  /// Each of these two gives false if it found nothing to do.
  [[nodiscard]] bool take_step();
  [[nodiscard]] bool keep_up();
  void serve(TournamentJob& job);
  void open(const Tournament& tournament);

  void place(Seeker& seeker);
  void open_room_for(Seeker& seeker);
  /// Gives what to do when `room` has answered. `next` is the tournament that is committed with it, if any.
  [[nodiscard]] Seeker::Done await_seating(const std::string& room, std::optional<StoredTournament> next);

  /// Dates `next`, and gives the write that makes it the tournament.
  [[nodiscard]] Write write_of(Tournament& next) const;
  void commit(Tournament next, std::optional<EntrantNumber> for_job, const std::vector<PastGame>& games = {});
  void adopt(StoredTournament next);

  [[nodiscard]] TournamentJob::Result shown(EntrantNumber entrant = 0);
  /// Finishes the job whose turn it is, and which has committed nothing, once the copy is known to be true.
  void answer(const TournamentJob::Result& result);
  void finish_job(const TournamentJob::Result& result);
  void answer_readers();
  void refuse_everyone();

  const Services& services_;
  Rooms& rooms_;
  AddressLimits& limits_;
  std::function<void()> on_idle_;
  RecordCopy copy_;
  /// The last committed value. Nothing else is ever shown.
  StoredTournament stored_;
  std::optional<Pending> pending_;
  /// A room is committing this record along with its own.
  bool is_seating_ = false;
  bool was_just_loaded_ = false;
  /// A connection has one request under way at a time, so the limits on connections bound these two.
  FairLine<TournamentJob> jobs_;
  /// Those who only look do not wait behind a class that is being paired.
  std::vector<TournamentJob> readers_;
  TournamentRooms its_rooms_;
  Deferred work_;
};

}  // namespace ttt
