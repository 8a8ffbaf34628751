#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "hub/rooms/loaded_room.hpp"

namespace ttt {

/// The rooms that are in memory, which are only those with someone in them or something to do.
/// It also sweeps the store for rooms whose deadline or expiry has come with nobody in them.
class Rooms final : private Store::Listener {
 public:
  Rooms(const Services& services, SearchQueue& searches);
  Rooms(const Rooms&) = delete;
  Rooms& operator=(const Rooms&) = delete;
  ~Rooms() override;

  void submit(const std::string& code, Job job, const std::optional<Address>& asker = {}) {
    loaded(code).submit(std::move(job), asker);
  }

  void stop_sweeping() { stopped_ = true; }
  [[nodiscard]] bool has_stopped() const { return stopped_; }
  [[nodiscard]] std::size_t size() const { return rooms_.size(); }

 private:
  void on_record(const std::string& key, Record record) override;
  void on_roster() override;
  void on_recovery() override;

  [[nodiscard]] LoadedRoom& loaded(const std::string& code);
  void unload_idle_rooms();
  void wake_a_page();
  void sweep();
  void on_due(const std::vector<std::string>& codes);

  const Services& services_;
  SearchQueue& searches_;
  std::unordered_map<std::string, std::unique_ptr<LoadedRoom>> rooms_;
  /// A room is destroyed from here, never from inside a call of its own.
  std::vector<std::string> maybe_idle_;
  Deferred unload_;

  std::unique_ptr<Timer> sweep_timer_;
  std::size_t lanes_unswept_ = 0;
  bool more_is_due_ = false;
  bool stopped_ = false;
  /// Loaded rooms that have yet to hear of an outage or a change in the roster.
  std::vector<std::string> unwoken_;
  /// Rooms that only a newer release can settle. They stay due, so for a while the sweep looks past them.
  std::unordered_set<std::string> too_new_;
  SteadyTime forget_too_new_at_;
};

}  // namespace ttt
