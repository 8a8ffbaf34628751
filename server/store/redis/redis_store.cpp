#include "store/redis/redis_store.hpp"

#include <unordered_map>
#include <utility>

#include "base/names.hpp"
#include "store/redis/framing.hpp"
#include "store/redis/link.hpp"
#include "store/redis/listing.hpp"

namespace ttt {
namespace {

using redis::Reply;
using redis::Script;
using redis::unframe;

constexpr Millis yield_pause{2};

class RedisStore final : public Store {
 public:
  RedisStore(AsioLoop& loop, const RedisAddress& address, std::size_t max_rooms, std::uint8_t newest_format)
      : loop_(loop),
        max_rooms_(max_rooms),
        link_(loop, address, newest_format,
              {.on_up = [this] { on_up(); },
               .on_roster =
                   [this] {
                     if (listener() != nullptr) listener()->on_roster();
                   },
               .on_message =
                   [this](std::string_view key, std::string_view payload) {
                     if (listener() != nullptr) listener()->on_record(std::string(key), unframe(payload));
                   }}) {
    link_.open();
  }

  void load(const std::string& key, LoadCallback done) override {
    if (!is_ready()) return loop_.post([done = std::move(done)] { done(std::nullopt); });
    // News comes on another connection, so a load must not overtake its subscription.
    if (const auto found = watched_.find(key); found != watched_.end() && found->second.unconfirmed > 0) {
      return found->second.loads.push_back(std::move(done));
    }
    link_.send({"GET", redis::record_name(key)}, [done = std::move(done)](Reply reply) {
      done(reply.arrived() ? std::optional(unframe(reply.text())) : std::nullopt);
    });
  }

  void commit(Commit commit, CommitCallback done) override {
    if (!is_ready()) return loop_.post([done = std::move(done)] { done(CommitResult::unavailable); });
    link_.run(Script::commit, arguments_for(commit), [this, done = std::move(done)](Reply reply) {
      const std::string_view result = reply.text();
      if (result == "committed") return done(CommitResult::committed);
      if (result == "conflict") return done(CommitResult::conflict);
      if (result == "full") return done(CommitResult::full);
      if (result == "yield") return yield_turn(done);
      // Decided before an outage, or on a lapsed lease: catch up, and have it decided again.
      if (result == "fenced" && is_ready()) return link_.refresh([done] { done(CommitResult::conflict); });
      done(CommitResult::unavailable);
    });
  }

  void due(Lane lane, Instant until, std::size_t limit, KeysCallback done) override {
    if (!is_ready()) return loop_.post([done = std::move(done)] { done({}); });
    link_.run(Script::due,
              {std::to_string(index_of(lane)), std::to_string(until.time_since_epoch().count()), std::to_string(limit)},
              [done = std::move(done)](Reply reply) { done(reply.texts()); });
  }

  void history(const std::string& key, HistoryCallback done) override {
    if (!is_ready()) return loop_.post([done = std::move(done)] { done(std::nullopt); });
    link_.run(Script::history, {key}, [done = std::move(done)](Reply reply) {
      done(reply.arrived() ? std::optional(reply.texts()) : std::nullopt);
    });
  }

  void list_rooms(const std::string& cursor, std::size_t limit, PageCallback done) override {
    if (!is_ready()) return loop_.post([done = std::move(done)] { done(std::nullopt); });
    redis::list_rooms(link_, cursor, limit, std::move(done));
  }

  void watch(const std::string& key) override {
    watched_[key].wanted = true;
    if (is_ready()) subscribe(key);
  }

  void unwatch(const std::string& key) override {
    const auto found = watched_.find(key);
    if (found == watched_.end()) return;
    found->second.wanted = false;
    if (found->second.unconfirmed == 0) watched_.erase(found);
    if (is_ready()) link_.unsubscribe(key);
  }

  void close(std::function<void()> done) override { link_.close(std::move(done)); }

  [[nodiscard]] bool is_shared() const override { return true; }
  [[nodiscard]] bool is_ready() const override { return link_.is_up(); }
  [[nodiscard]] Instant now() const override { return link_.now(); }
  [[nodiscard]] const Roster& roster() const override { return link_.roster(); }
  [[nodiscard]] std::size_t room_count() const override { return link_.room_count(); }
  [[nodiscard]] std::size_t room_limit() const override { return max_rooms_; }

 private:
  struct Watch {
    bool wanted = false;
    /// Subscriptions that Redis has not yet confirmed, and the loads that wait for them.
    int unconfirmed = 0;
    std::vector<LoadCallback> loads;
  };

  /// In the order that the commit script takes them.
  [[nodiscard]] std::vector<std::string> arguments_for(const Commit& commit) const {
    std::vector<std::string> arguments{link_.channel_prefix(),
                                       std::to_string(roster().self),
                                       std::to_string(roster().up_since.time_since_epoch().count()),
                                       std::to_string(max_rooms_),
                                       commit.claims_turn ? "1" : "0",
                                       std::to_string(history_limit),
                                       std::to_string(commit.writes.size())};
    for (const auto& [key, record] : commit.writes) arguments.insert(arguments.end(), {key, redis::frame(record)});
    for (const auto& [key, body] : commit.history) {
      if (commit.keeps(key)) arguments.insert(arguments.end(), {key, body});
    }
    return arguments;
  }

  void subscribe(const std::string& key) {
    ++watched_[key].unconfirmed;
    link_.subscribe(key, [this, key] {
      Watch& watch = watched_[key];
      if (--watch.unconfirmed > 0) return;
      auto loads = std::exchange(watch.loads, {});
      if (!watch.wanted) watched_.erase(key);
      for (LoadCallback& done : loads) load(key, std::move(done));
    });
  }

  /// Gives the other node a moment before this one tries again.
  void yield_turn(CommitCallback done) {
    if (yielding_.empty()) yield_timer_->set(yield_pause);
    yielding_.push_back(std::move(done));
  }

  void on_up() {
    for (const auto& [key, watch] : watched_) {
      if (watch.wanted) subscribe(key);
    }
    if (listener() != nullptr) listener()->on_recovery();
  }

  AsioLoop& loop_;
  std::size_t max_rooms_;
  std::unordered_map<std::string, Watch> watched_;
  std::vector<CommitCallback> yielding_;
  std::unique_ptr<Timer> yield_timer_ = loop_.make_timer([this] {
    for (const auto& done : std::exchange(yielding_, {})) done(CommitResult::conflict);
  });
  redis::Link link_;
};

}  // namespace

std::unique_ptr<Store> open_redis_store(AsioLoop& loop, const RedisAddress& address, std::size_t max_rooms,
                                        std::uint8_t newest_format) {
  return std::make_unique<RedisStore>(loop, address, max_rooms, newest_format);
}

}  // namespace ttt
