#pragma once

#include <memory>
#include <string>

#include "hub/services.hpp"

namespace ttt {

/// Keeps `Services::downtime` true. One record says when a node was last seen serving, so the first node to serve
/// after an outage can note how long it lasted, even if the store has been restored from a backup.
class DowntimeKeeper final : private Store::Listener {
 public:
  static constexpr const char* key = "server:downtime";

  explicit DowntimeKeeper(Services& services);
  DowntimeKeeper(const DowntimeKeeper&) = delete;
  DowntimeKeeper& operator=(const DowntimeKeeper&) = delete;
  ~DowntimeKeeper() override;

 private:
  void on_record(const std::string& /*key*/, const Record& /*record*/) override {}
  void on_roster() override;
  void on_recovery() override { on_roster(); }

  void note_uptime();
  void write_over(const Record& stored);
  void finish();
  [[nodiscard]] bool knows_of_last_outage() const;

  Services& services_;
  std::unique_ptr<Timer> timer_;
  bool is_busy_ = false;
};

}  // namespace ttt
