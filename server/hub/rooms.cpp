#include "hub/rooms.hpp"

namespace ttt {
namespace {

constexpr Millis sweep_interval{500};
/// A backlog is worked off in pages, with a pause for players between them.
constexpr std::size_t sweep_page = 256;
constexpr Millis backlog_interval{20};
/// A node with someone in the room acts on the dot. The sweep leaves it time to, and avoids a race.
constexpr Millis deadline_head_start{500};

}  // namespace

Rooms::Rooms(const Services& services)
    : services_(services), sweep_timer_(services.loop.make_timer([this] { sweep(); })) {
  services_.store.set_listener(this);
  sweep_timer_->set(Millis::zero());
}

Rooms::~Rooms() { services_.store.set_listener(nullptr); }

void Rooms::on_record(const std::string& key, Record record) {
  if (const auto found = rooms_.find(key); found != rooms_.end()) found->second->on_news(std::move(record));
}

LoadedRoom& Rooms::loaded(const std::string& code) {
  auto& room = rooms_[code];
  if (!room) {
    room =
        std::make_unique<LoadedRoom>(code, services_, committing_, [this](const std::string& done) { unload(done); });
    services_.store.watch(code);
  }
  return *room;
}

void Rooms::unload(const std::string& code) {
  services_.store.unwatch(code);
  rooms_.erase(rooms_.find(code));
}

void Rooms::on_recovery() {
  for (const auto& [code, room] : rooms_) room->distrust_cache();
  on_roster();
}

void Rooms::on_roster() {
  unwoken_.clear();
  for (const auto& [code, room] : rooms_) unwoken_.push_back(code);
  wake_a_page();
  if (lanes_unswept_ == 0 && !unwoken_.empty()) sweep_timer_->set(backlog_interval);
}

/// Each may write, and all at once would look to the store's other users like a new outage. The
/// next page waits for a sweep, whose answers queue behind this page's calls.
void Rooms::wake_a_page() {
  for (std::size_t woken = 0; woken < sweep_page && !unwoken_.empty(); ++woken) {
    const auto found = rooms_.find(unwoken_.back());
    unwoken_.pop_back();
    if (found != rooms_.end()) found->second->wake();
  }
}

void Rooms::sweep() {
  if (stopped_) return;
  wake_a_page();
  lanes_unswept_ = room_lanes.size();
  more_is_due_ = false;
  for (const Lane lane : room_lanes) {
    const Millis age = lane == Lane::deadline ? deadline_head_start : services_.policy.lifetime(lane == Lane::played);
    services_.store.due(lane, services_.store.now() - age, sweep_page, [this](const std::vector<std::string>& codes) {
      if (stopped_) return;
      for (const std::string& code : codes) loaded(code).wake();
      more_is_due_ = more_is_due_ || codes.size() == sweep_page || !unwoken_.empty();
      if (--lanes_unswept_ == 0) sweep_timer_->set(more_is_due_ ? backlog_interval : sweep_interval);
    });
  }
}

}  // namespace ttt
