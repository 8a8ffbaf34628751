#include "hub/records/downtime_keeper.hpp"

#include <algorithm>
#include <utility>

#include "record/downtime_record.hpp"

namespace ttt {
namespace {

constexpr Millis retry_interval{250};

/// An outage counts from the last note, so it seems longer than it was by this much at most.
Millis interval_for(const RoomPolicy& policy) {
  return std::clamp<Millis>(std::min(policy.ttl, policy.friends_ttl) / 10, retry_interval, std::chrono::minutes(1));
}

}  // namespace

DowntimeKeeper::DowntimeKeeper(Services& services)
    : services_(services), timer_(services.loop.make_timer([this] { note_uptime(); })) {
  services_.store.add_listener(*this);
  timer_->set(Millis::zero());
}

DowntimeKeeper::~DowntimeKeeper() { services_.store.remove_listener(*this); }

void DowntimeKeeper::on_roster() {
  if (!is_busy_ && !knows_of_last_outage()) timer_->set(Millis::zero());
}

void DowntimeKeeper::note_uptime() {
  is_busy_ = true;
  services_.store.load(key, [this](const std::optional<Record>& stored) { stored ? write_over(*stored) : finish(); });
}

void DowntimeKeeper::write_over(const Record& stored) {
  Downtime downtime = decode_downtime(stored.body);
  const Context context = services_.context();
  downtime.note_uptime(context.now, context.roster.up_since);
  Commit commit{{{key, {stored.revision + 1, encode_downtime(downtime)}}}};
  services_.store.commit(std::move(commit), [this, downtime](CommitResult result) {
    if (result == CommitResult::committed) services_.downtime = downtime;
    finish();
  });
}

void DowntimeKeeper::finish() {
  is_busy_ = false;
  timer_->set(knows_of_last_outage() ? interval_for(services_.policy) : retry_interval);
}

bool DowntimeKeeper::knows_of_last_outage() const {
  return services_.downtime.noted_up_since == services_.store.roster().up_since;
}

}  // namespace ttt
