#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/deferred.hpp"
#include "hub/records/residents.hpp"
#include "hub/rooms/audience.hpp"
#include "hub/rooms/bot_search.hpp"
#include "hub/rooms/job_lines.hpp"
#include "hub/rooms/stored_room.hpp"

namespace ttt {

/// A room while this node has business with it. It takes turns: first whatever time has made due, then the
/// next job. Each change is decided, then committed, and only then shown.
///
/// The public calls only take note. The work is done afterwards, so no verdict comes before its call returns.
class LoadedRoom final : public Resident {
 public:
  /// Tells a tournament that the game in one of its rooms has ended, or, with no game, that the room has gone.
  using Report = std::function<void(const std::string& tournament, const std::string& room, std::optional<PastGame>)>;

  LoadedRoom(std::string code, const Services& services, SearchQueue& searches, const Report& report,
             std::function<void()> on_idle);

  /// `asker` pays for the bot's search, if this room is waiting for one.
  void submit(Job job, const std::optional<Address>& asker);
  void remove(Session& session);
  void catch_up(Session& session) { audience_.catch_up(session); }

  [[nodiscard]] RecordCopy& copy() override { return copy_; }
  void wake() override;
  void wake_as_due() override;
  [[nodiscard]] bool is_idle() const override;
  [[nodiscard]] bool is_too_new() const override { return stored_.is_too_new(); }

 private:
  /// The commit under way.
  struct Pending {
    StoredRoom::Proposal proposal;
    /// Whether it is for the job whose turn it is, or is upkeep.
    bool for_job = false;
    bool records_emptying = false;
  };

  void on_record(const Record& record) override;
  void on_load_failed() override { refuse_all_jobs(); }
  void on_commit(CommitResult result) override;
  void on_state_changed() override { work_.schedule(); }

  void work();
  /// False if there is nothing more to do now.
  [[nodiscard]] bool take_turn();
  void serve(Job& job, const Context& context);
  void commit(Pending pending);
  void rest();

  /// Makes `next` the room, and shows it. `job`, if given, is the one that brought it about.
  void adopt(StoredRoom next, const Job* job);
  void report_result() const;
  void show(const Job& job, const StateMessage& state);
  void finish_job(const Verdict& verdict);
  void refuse_all_jobs();
  void release_answered();

  void follow_bot();
  [[nodiscard]] Instant turn_start_in(const Room& next, const Job* job, Instant now) const;
  [[nodiscard]] Attendance attendance() const;
  [[nodiscard]] Instant on_stores_clock(SteadyTime time) const;
  [[nodiscard]] std::optional<StateMessage> current_state() const;

  const Services& services_;
  const Report& report_;
  std::function<void()> on_idle_;
  RecordCopy copy_;
  /// The last committed value. Nothing else is ever shown.
  StoredRoom stored_;
  std::optional<Pending> pending_;
  JobLines jobs_;
  /// These have had their replies. They are not read from again until a quick bot has had its turn.
  std::vector<SessionPtr> answered_;
  Audience audience_;
  BotSearch bot_;
  Deferred work_;
  std::unique_ptr<Timer> upkeep_timer_;
  Instant upkeep_due_ = Instant::max();
  /// The record may list this node as having a player, so the room stays until that is known to be put right.
  bool may_list_this_node_ = false;
};

}  // namespace ttt
