#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "hub/loaded_room.hpp"

namespace ttt {

/// The rooms that are in memory, which are only those with someone in them or something to do.
/// It also sweeps the store for rooms that are due with nobody in them.
class Rooms final : private Store::Listener {
 public:
  explicit Rooms(const Services& services);
  Rooms(const Rooms&) = delete;
  Rooms& operator=(const Rooms&) = delete;
  ~Rooms() override;

  void submit(const std::string& code, Job job) { loaded(code).submit(std::move(job)); }
  void stop_sweeping() { stopped_ = true; }
  [[nodiscard]] bool has_stopped() const { return stopped_; }
  [[nodiscard]] std::size_t size() const { return rooms_.size(); }

 private:
  void on_record(const std::string& key, Record record) override;
  void on_roster() override;
  void on_recovery() override;

  [[nodiscard]] LoadedRoom& loaded(const std::string& code);
  void unload(const std::string& code);
  void wake_a_page();
  void sweep();

  const Services& services_;
  Lookahead<LoadedRoom> committing_;
  std::unordered_map<std::string, std::unique_ptr<LoadedRoom>> rooms_;
  std::unique_ptr<Timer> sweep_timer_;
  std::size_t lanes_unswept_ = 0;
  bool more_is_due_ = false;
  bool stopped_ = false;
  /// Loaded rooms that have yet to hear of an outage or a change in the roster.
  std::vector<std::string> unwoken_;
};

}  // namespace ttt
