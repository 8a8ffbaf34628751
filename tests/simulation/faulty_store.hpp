#pragma once

#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "base/pause_watch.hpp"
#include "simulation/dice.hpp"
#include "simulation/process.hpp"
#include "store/memory/record_table.hpp"

namespace ttt {

class FaultyStore;

/// The database behind every node's FaultyStore.
struct Backend {
  void begin_outage();
  void end_outage();
  /// Each node hears of the roster in its own time.
  void announce_roster();

  VirtualLoop& loop;
  Dice& dice;
  /// False is one server with its own store, as on SQLite.
  bool shared = true;
  /// While set, calls are slow, fail, lose their answers and lose their news.
  bool faulty = false;
  /// Otherwise, each call and each answer takes this long.
  Millis latency{1};
  std::function<void(const Commit&)> on_commit = [](const Commit&) {};
  RecordTable table{{.rooms = 1'000, .games = 100'000}};
  Roster roster{.newest = 0, .up_since = loop.instant()};
  bool down = false;
  std::vector<FaultyStore*> nodes{};
};

/// One node's unreliable connection to the backend. When its process is killed, what it had sent may
/// still land, but it hears nothing more.
class FaultyStore final : public Store {
 public:
  FaultyStore(Backend& backend, Process& process);
  FaultyStore(const FaultyStore&) = delete;
  FaultyStore& operator=(const FaultyStore&) = delete;
  ~FaultyStore() override;

  void load(const std::string& key, LoadCallback done) override;
  void commit(Commit commit, CommitCallback done) override;
  void due(Lane lane, Instant until, std::size_t limit, KeysCallback done) override;
  void history(const std::string& key, std::size_t skipped, HistoryCallback done) override;
  void list_rooms(const std::string& cursor, std::size_t limit, PageCallback done) override;
  void watch(const std::string& key) override { watched_.insert(key); }
  void unwatch(const std::string& key) override { watched_.erase(watched_.find(key)); }
  void close(std::function<void()> done) override { later(std::move(done)); }

  [[nodiscard]] bool is_shared() const override { return backend_.shared; }
  [[nodiscard]] bool is_ready() const override { return ready_; }
  [[nodiscard]] Instant now() const override;
  [[nodiscard]] const Roster& roster() const override { return roster_; }
  [[nodiscard]] Holdings held() const override { return backend_.table.held(); }
  [[nodiscard]] Holdings limits() const override { return backend_.table.limits(); }

 private:
  friend Backend;

  template <class Answer>
  void call(const std::function<Answer()>& at_backend, const Answer& failure, const std::function<void(Answer)>& done);
  void hear(const Write& write);
  void read_roster();
  /// After a delay, unless the node has died by then.
  void later(std::function<void()> action);

  Backend& backend_;
  Process& process_;
  mutable Roster roster_;
  bool ready_;
  std::multiset<std::string> watched_;
  /// Only for a server with a store of its own, as in the real stores.
  mutable std::optional<PauseWatch> pauses_;
};

}  // namespace ttt
