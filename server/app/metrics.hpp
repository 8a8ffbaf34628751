#pragma once

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <string>
#include <vector>

#include "hub/hub.hpp"
#include "hub/telemetry.hpp"

namespace ttt {

/// Telemetry as Prometheus metrics. Every series exists from the start, so no client can add one.
class Metrics final : public Telemetry {
 public:
  Metrics();

  void connected() override { connections_.Increment(); }
  void disconnected(Disconnect cause) override;
  void refused(Refusal cause) override { refusals_[index_of(cause)]->Increment(); }
  void room_created() override { rooms_created_.Increment(); }
  void move_played() override { moves_.Increment(); }
  void game_finished(Variant variant, Reason reason) override {
    games_[index_of(variant)][index_of(reason)]->Increment();
  }
  void error_sent(ErrorCode code) override { errors_[index_of(code)]->Increment(); }
  void commit_took(std::chrono::nanoseconds time) override;
  void request_took(std::chrono::nanoseconds time) override;
  void searches_waiting(std::size_t count) override { searches_waiting_.Set(static_cast<double>(count)); }
  void search_finished(std::chrono::nanoseconds waited, std::chrono::nanoseconds took) override;

  [[nodiscard]] std::string scrape(const Hub& hub, const Store& store);

  /// Logs the counters that have risen since the last call, if any have.
  void log_activity();

 private:
  using Counters = std::vector<prometheus::Counter*>;

  prometheus::Registry registry_;
  prometheus::Gauge& connections_;
  prometheus::Gauge& rooms_;
  prometheus::Gauge& past_games_;
  prometheus::Gauge& rooms_loaded_;
  prometheus::Gauge& store_up_;
  prometheus::Gauge& searches_waiting_;
  prometheus::Counter& rooms_created_;
  prometheus::Counter& moves_;
  Counters errors_;
  Counters disconnects_;
  Counters refusals_;
  std::vector<Counters> games_;
  prometheus::Histogram& commit_time_;
  prometheus::Histogram& request_time_;
  prometheus::Histogram& search_wait_;
  prometheus::Histogram& search_time_;
  std::map<std::string, double> last_logged_;
};

}  // namespace ttt
