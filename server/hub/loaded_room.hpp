#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/prefetch.hpp"
#include "base/short_queue.hpp"
#include "hub/audience.hpp"
#include "hub/job.hpp"
#include "hub/services.hpp"
#include "room/decide.hpp"

namespace ttt {

/// A room while this node has business with it. Every change takes one path: decide, commit,
/// adopt. One store call is in flight at a time, and only a committed record is ever shown.
/// Any public call may end by unloading, which destroys this object.
class LoadedRoom {
 public:
  LoadedRoom(std::string code, const Services& services, Lookahead<LoadedRoom>& committing,
             std::function<void(const std::string&)> unload);
  LoadedRoom(const LoadedRoom&) = delete;
  LoadedRoom& operator=(const LoadedRoom&) = delete;
  ~LoadedRoom() = default;

  void submit(Job&& job);
  /// Takes the session out, then runs `then`, if given, once that has been stored or has failed to be.
  void remove(Session& session, std::optional<Job> then = {});
  /// Looks for anything that time or the roster has made due.
  void wake();
  /// The cached record may have missed news, so it is loaded again before its next use.
  void distrust_cache() { needs_load_ = true; }
  void on_news(Record record);
  /// Fetches what showing a commit will touch, `depth` pointers from here. Depth 0 is this object.
  void prefetch(std::size_t depth) const;
  static constexpr std::size_t prefetch_depths = 4;

 private:
  void advance();
  /// False if there is nothing to do now.
  [[nodiscard]] bool step();
  [[nodiscard]] bool update_some_spectators();
  [[nodiscard]] bool do_upkeep(const Context& context);
  [[nodiscard]] bool clear_away_damage(const Context& context);
  void serve(Job& job, const Context& context);
  [[nodiscard]] Decision judge(const Job& job, const Context& context) const;

  void load();
  void propose(std::optional<Room>&& next, Job* job);
  void commit(Commit&& commit);
  void on_commit(CommitResult result);
  void on_store_failure();

  void adopt_record(Record record);
  /// Makes `next` the room and shows it. `job`, if given, is the one that brought it about.
  void adopt(std::optional<Room>&& next, const Job* job);
  void show(const Job& job, const StateMessage& state);
  void finish_job(const Verdict& verdict);
  void release_answered();
  void wake_at(Instant when);

  std::string code_;
  const Services& services_;
  Lookahead<LoadedRoom>& committing_;
  std::function<void(const std::string&)> unload_;
  Audience audience_;
  /// A session has one request under way at most, which bounds both.
  ShortQueue<Job> jobs_;
  /// Replied to, but not read from again until a bot has had its turn.
  std::vector<SessionPtr> answered_;

  /// The last committed record. No room, if there is none or it is damaged.
  std::optional<Room> room_;
  std::uint64_t revision_ = 0;
  std::unique_ptr<Record> damaged_;
  /// News that came during a store call, which must not be overtaken by that call's older answer.
  std::unique_ptr<Record> held_news_;

  /// The commit in flight.
  struct {
    std::optional<Room> room;
    bool for_job = false;
    /// The role that the job's sender will have.
    Role role = Role::spectator;
    bool records_emptying = false;
    SteadyTime sent;
  } proposal_;

  std::unique_ptr<Timer> timer_;
  Instant timer_set_for_ = Instant::max();
  /// Commits in a row that another node got ahead of.
  int lost_races_ = 0;
  bool needs_load_ = true;
  bool advancing_ = false;
  bool in_flight_ = false;
  /// After a failure, upkeep waits to be woken instead of spinning.
  bool resting_ = false;
  /// The record may list this node, so the room stays loaded until that is put right.
  bool involved_ = false;
};

}  // namespace ttt
