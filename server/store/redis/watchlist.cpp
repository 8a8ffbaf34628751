#include "store/redis/watchlist.hpp"

#include <utility>

namespace ttt::redis {
namespace {

constexpr Millis poll_interval{100};

}  // namespace

Watchlist::Watchlist(EventLoop& loop, Link& link, Events events)
    : link_(link), events_(std::move(events)), poll_timer_(loop.make_timer([this] { poll(); })) {}

void Watchlist::add(const std::string& key) {
  if (++watches_[key].watchers == 1 && link_.is_up()) subscribe(key);
}

void Watchlist::remove(const std::string& key) {
  const auto found = watches_.find(key);
  if (found == watches_.end() || --found->second.watchers > 0) return;
  if (link_.is_up()) link_.unsubscribe(key);
  polled_.erase(key);
  if (found->second.unanswered == 0) watches_.erase(found);
}

void Watchlist::subscribe_to_all() {
  polled_.clear();
  for (const auto& [key, watch] : watches_) {
    if (watch.watchers > 0) subscribe(key);
  }
}

void Watchlist::when_watching(const std::string& key, std::function<void()> action) {
  const auto found = watches_.find(key);
  if (found == watches_.end() || found->second.unanswered == 0) return action();
  found->second.waiting.push_back(std::move(action));
}

void Watchlist::subscribe(const std::string& key) {
  ++watches_.at(key).unanswered;
  link_.subscribe(key, [this, key](Link::Subscription answer) { on_answer(key, answer); });
}

void Watchlist::on_answer(const std::string& key, Link::Subscription answer) {
  Watch& watch = watches_.at(key);
  if (--watch.unanswered > 0) return;
  const auto waiting = std::exchange(watch.waiting, {});
  if (watch.watchers == 0) {
    watches_.erase(key);
  } else if (answer == Link::Subscription::refused) {
    if (polled_.empty()) poll_timer_->set(poll_interval);
    polled_.try_emplace(key);
  } else if (polled_.erase(key) == 1 && link_.is_up()) {
    read({key});  // It may have been written since the last poll.
  }
  for (const auto& action : waiting) action();
}

void Watchlist::poll() {
  if (polled_.empty()) return;
  poll_timer_->set(poll_interval);
  if (!link_.is_up()) return;
  std::vector<std::string> keys;
  keys.reserve(polled_.size());
  for (const auto& [key, revision] : polled_) {
    keys.push_back(key);
    if (link_.takes_subscriptions() && watches_.at(key).unanswered == 0) subscribe(key);
  }
  read(keys);
}

void Watchlist::read(const std::vector<std::string>& keys) {
  link_.load_all(keys, [this, keys](const std::optional<std::vector<Record>>& records) {
    if (!records) return;
    bool some_are_gone = false;
    for (std::size_t index = 0; index < keys.size(); ++index) {
      const Record& record = (*records)[index];
      const auto polled = polled_.find(keys[index]);
      const bool unchanged =
          polled != polled_.end() && std::exchange(polled->second, record.revision) == record.revision;
      if (unchanged || !watches_.contains(keys[index])) continue;
      if (record.exists()) {
        events_.on_record(keys[index], record);
      } else {
        some_are_gone = true;
      }
    }
    if (some_are_gone) events_.on_missed_news();
  });
}

}  // namespace ttt::redis
