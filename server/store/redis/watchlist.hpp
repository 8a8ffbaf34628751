#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "store/redis/link.hpp"

namespace ttt::redis {

/// The keys of which this node wants news. Each has a subscription. A Redis at `maxmemory` may refuse new ones,
/// and then those keys are polled until it takes subscriptions again, so that games go on.
class Watchlist {
 public:
  struct Events {
    std::function<void(const std::string& key, const Record& record)> on_record;
    /// A polled key holds nothing. Its deletion left nothing to poll, so there is no news to pass on.
    std::function<void()> on_missed_news;
  };

  Watchlist(EventLoop& loop, Link& link, Events events);

  void add(const std::string& key);
  void remove(const std::string& key);
  /// For a link that has just come up, and so has no subscriptions.
  void subscribe_to_all();
  /// Runs `action` once Redis has answered any subscription to `key`, which may be at once. News comes on another
  /// connection than loads do, so a load that overtook its subscription could miss a write between the two.
  void when_watching(const std::string& key, std::function<void()> action);

 private:
  struct Watch {
    int watchers = 0;
    /// Subscriptions that Redis has not yet answered, and the actions that wait for them.
    int unanswered = 0;
    std::vector<std::function<void()>> waiting;
  };

  void subscribe(const std::string& key);
  void on_answer(const std::string& key, Link::Subscription answer);
  void poll();
  void read(const std::vector<std::string>& keys);

  Link& link_;
  Events events_;
  std::unordered_map<std::string, Watch> watches_;
  /// The keys whose subscription was refused, each with the revision that the last poll found.
  std::unordered_map<std::string, std::optional<std::uint64_t>> polled_;
  std::unique_ptr<Timer> poll_timer_;
};

}  // namespace ttt::redis
