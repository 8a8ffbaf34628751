#include "hub/records/residents.hpp"

#include <utility>

#include "record/filing.hpp"

namespace ttt {
namespace {

constexpr Millis sweep_interval{500};
/// A backlog is worked off in pages, with a pause for players between them.
constexpr std::size_t sweep_page = 256;
/// Each room that expires may take 200 past games with it, and moves wait for the store meanwhile.
constexpr std::size_t expiry_page = 16;
constexpr Millis backlog_interval{10};
constexpr std::size_t most_too_new = 4'096;
constexpr Millis too_new_memory{60'000};

}  // namespace

Residents::Residents(const Services& services, std::span<const Lane> lanes, std::size_t idle_kept, Make make)
    : services_(services),
      lanes_(lanes),
      idle_kept_(idle_kept),
      make_(std::move(make)),
      unload_(services.loop, [this] { unload_idle(); }),
      sweep_timer_(services.loop.make_timer([this] { sweep(); })) {
  services_.store.add_listener(*this);
  sweep_timer_->set(Millis::zero());
}

Residents::~Residents() { services_.store.remove_listener(*this); }

void Residents::on_record(const std::string& key, const Record& record) {
  if (const auto found = residents_.find(key); found != residents_.end()) found->second->copy().hear(record);
}

Resident& Residents::loaded(const std::string& code) {
  auto& resident = residents_[code];
  if (!resident) {
    resident = make_(code, [this, code] {
      maybe_idle_.push_back(code);
      unload_.schedule();
    });
  }
  return *resident;
}

const Resident* Residents::find_idle(const std::string& code) const {
  const auto found = residents_.find(code);
  return found != residents_.end() && found->second->is_idle() ? found->second.get() : nullptr;
}

void Residents::unload_idle() {
  for (const std::string& code : std::exchange(maybe_idle_, {})) {
    const Resident* idle = find_idle(code);
    if (idle == nullptr) continue;
    if (idle->is_too_new() && too_new_.size() < most_too_new) too_new_.insert(code);
    std::erase(kept_, code);
    kept_.push_back(code);
    if (kept_.size() <= idle_kept_) continue;
    if (find_idle(kept_.front()) != nullptr) residents_.erase(kept_.front());
    kept_.pop_front();
  }
}

void Residents::on_recovery() {
  for (const auto& [code, resident] : residents_) resident->copy().distrust();
  on_roster();
}

void Residents::on_roster() {
  unwoken_.clear();
  for (const auto& [code, resident] : residents_) unwoken_.push_back(code);
  wake_a_page();
  if (lanes_unswept_ == 0 && !unwoken_.empty()) sweep_timer_->set(backlog_interval);
}

/// Each one that is woken may write. All at once, they would keep the store so busy that other nodes
/// took it for a new outage. The next page waits for a sweep, whose answers queue behind this page's calls.
void Residents::wake_a_page() {
  for (std::size_t woken = 0; woken < sweep_page && !unwoken_.empty(); ++woken) {
    const auto found = residents_.find(unwoken_.back());
    unwoken_.pop_back();
    if (found != residents_.end()) found->second->wake();
  }
}

void Residents::sweep() {
  if (stopped_) return;
  wake_a_page();
  if (services_.loop.now() >= forget_too_new_at_) {
    too_new_.clear();
    forget_too_new_at_ = services_.loop.now() + too_new_memory;
  }
  lanes_unswept_ = lanes_.size();
  more_is_due_ = false;
  for (const Lane lane : lanes_) {
    const std::size_t page = lane == Lane::deadline ? sweep_page : expiry_page;
    services_.store.due(lane, due_until(lane, services_.context()), page + too_new_.size(),
                        [this, page](const std::vector<std::string>& codes) { on_due(codes, page); });
  }
}

void Residents::on_due(const std::vector<std::string>& codes, std::size_t page) {
  if (stopped_) return;
  std::size_t woken = 0;
  for (const std::string& code : codes) {
    if (woken == page || too_new_.contains(code)) continue;
    loaded(code).wake_as_due();
    ++woken;
  }
  more_is_due_ = more_is_due_ || woken == page || !unwoken_.empty();
  if (--lanes_unswept_ == 0) sweep_timer_->set(more_is_due_ ? backlog_interval : sweep_interval);
}

}  // namespace ttt
