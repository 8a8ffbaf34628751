#include "hub/rooms/rooms.hpp"

#include <utility>

namespace ttt {
namespace {

constexpr Millis sweep_interval{500};
/// A backlog is worked off in pages, with a pause for players between them.
constexpr std::size_t sweep_page = 256;
constexpr Millis backlog_interval{20};
/// A node that has someone in the room meets its deadlines itself. The sweep waits this long, so as not to race it.
constexpr Millis deadline_head_start{500};
constexpr std::size_t most_too_new = 4'096;
constexpr Millis too_new_memory{60'000};

}  // namespace

Rooms::Rooms(const Services& services, SearchQueue& searches)
    : services_(services),
      searches_(searches),
      unload_(services.loop, [this] { unload_idle_rooms(); }),
      sweep_timer_(services.loop.make_timer([this] { sweep(); })) {
  services_.store.set_listener(this);
  sweep_timer_->set(Millis::zero());
}

Rooms::~Rooms() { services_.store.set_listener(nullptr); }

void Rooms::on_record(const std::string& key, Record record) {
  if (const auto found = rooms_.find(key); found != rooms_.end()) found->second->hear(std::move(record));
}

LoadedRoom& Rooms::loaded(const std::string& code) {
  auto& room = rooms_[code];
  if (!room) {
    room = std::make_unique<LoadedRoom>(code, services_, searches_, [this, code] {
      maybe_idle_.push_back(code);
      unload_.schedule();
    });
  }
  return *room;
}

void Rooms::unload_idle_rooms() {
  for (const std::string& code : std::exchange(maybe_idle_, {})) {
    const auto found = rooms_.find(code);
    if (found == rooms_.end() || !found->second->is_idle()) continue;
    if (found->second->is_too_new() && too_new_.size() < most_too_new) too_new_.insert(code);
    rooms_.erase(found);
  }
}

void Rooms::on_recovery() {
  for (const auto& [code, room] : rooms_) room->distrust_copy();
  on_roster();
}

void Rooms::on_roster() {
  unwoken_.clear();
  for (const auto& [code, room] : rooms_) unwoken_.push_back(code);
  wake_a_page();
  if (lanes_unswept_ == 0 && !unwoken_.empty()) sweep_timer_->set(backlog_interval);
}

/// Each room that is woken may write. All at once, they would keep the store so busy that other nodes
/// took it for a new outage. The next page waits for a sweep, whose answers queue behind this page's calls.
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
  if (services_.loop.now() >= forget_too_new_at_) {
    too_new_.clear();
    forget_too_new_at_ = services_.loop.now() + too_new_memory;
  }
  lanes_unswept_ = room_lanes.size();
  more_is_due_ = false;
  for (const Lane lane : room_lanes) {
    const Millis age = lane == Lane::deadline ? deadline_head_start : services_.policy.lifetime(lane == Lane::played);
    services_.store.due(lane, services_.store.now() - age, sweep_page + too_new_.size(),
                        [this](const std::vector<std::string>& codes) { on_due(codes); });
  }
}

void Rooms::on_due(const std::vector<std::string>& codes) {
  if (stopped_) return;
  std::size_t woken = 0;
  for (const std::string& code : codes) {
    if (woken == sweep_page || too_new_.contains(code)) continue;
    loaded(code).wake_as_due();
    ++woken;
  }
  more_is_due_ = more_is_due_ || woken == sweep_page || !unwoken_.empty();
  if (--lanes_unswept_ == 0) sweep_timer_->set(more_is_due_ ? backlog_interval : sweep_interval);
}

}  // namespace ttt
