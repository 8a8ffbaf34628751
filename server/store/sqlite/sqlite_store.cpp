#include "store/sqlite/sqlite_store.hpp"

#include <spdlog/spdlog.h>

#include <span>
#include <utility>
#include <vector>

#include "store/local_store.hpp"
#include "store/sqlite/ledger.hpp"
#include "store/sqlite/worker.hpp"

namespace ttt {
namespace {

/// A sync costs far more CPU than a move, here and on a virtual machine's host, so moves are given time to share one.
constexpr Millis time_between_syncs{1};
constexpr Millis recovery_interval{1'000};
/// A call may wait behind a slow batch, and its failure must still be reported within 3 s.
constexpr Millis longest_wait{2'800};

/// Calls of one kind. The worker reads `asked` and writes `answers`; only the loop touches `callbacks`.
template <class Question, class Answer>
struct Calls {
  std::vector<Answer> answers;
  std::vector<std::function<void(Answer)>> callbacks;

  [[nodiscard]] std::span<const Question> asked() const { return std::span(slots_).first(used_); }

  void add(const Question& question, std::function<void(Answer)> callback) {
    if (used_ == slots_.size()) slots_.emplace_back();
    slots_[used_++] = question;
    callbacks.push_back(std::move(callback));
  }

  void answer() {
    for (std::size_t index = 0; index < callbacks.size(); ++index) callbacks[index](std::move(answers[index]));
    callbacks.clear();
  }

  void fail(const Answer& failure) {
    for (const auto& callback : std::exchange(callbacks, {})) callback(failure);
  }

  void clear() {
    used_ = 0;
    answers.clear();
  }

 private:
  /// Kept from batch to batch. Copying into an old string costs less than freeing one that has gone cold.
  std::vector<Question> slots_;
  std::size_t used_ = 0;
};

struct DueQuery {
  Lane lane;
  Instant until;
  std::size_t limit;
};

/// Whatever was asked while the last batch was on disk: one transaction and one sync for all of it.
struct Batch {
  Calls<Commit, CommitResult> commits;
  Calls<std::string, std::optional<Record>> loads;
  Calls<DueQuery, std::vector<std::string>> sweeps;

  [[nodiscard]] bool empty() const {
    return commits.asked().empty() && loads.asked().empty() && sweeps.asked().empty();
  }

  void run(sqlite::Ledger& ledger) {
    // Reads go first, because meeting a damaged page inside a transaction would fail all of it.
    for (const std::string& key : loads.asked()) loads.answers.push_back(ledger.get(key));
    for (const auto& [lane, until, limit] : sweeps.asked()) sweeps.answers.push_back(ledger.due(lane, until, limit));
    for (const Commit& commit : commits.asked()) commits.answers.push_back(ledger.apply(commit));
    ledger.sync();
  }

  void answer() {
    commits.answer();
    loads.answer();
    sweeps.answer();
  }

  void fail() {
    commits.fail(CommitResult::unavailable);
    loads.fail(std::nullopt);
    sweeps.fail({});
  }

  void clear() {
    commits.clear();
    loads.clear();
    sweeps.clear();
  }
};

class SqliteStore final : public LocalStore {
 public:
  SqliteStore(EventLoop& loop, const std::string& path, std::size_t max_rooms)
      : LocalStore(loop), path_(path), ledger_(path, max_rooms), rooms_(ledger_.room_count()) {}

  void load(const std::string& key, LoadCallback done) override { next_batch().loads.add(key, std::move(done)); }

  void commit(Commit commit, CommitCallback done) override { next_batch().commits.add(commit, std::move(done)); }

  void due(Lane lane, Instant until, std::size_t limit, KeysCallback done) override {
    next_batch().sweeps.add({lane, until, limit}, std::move(done));
  }

  void close(std::function<void()> done) override {
    on_closed_ = std::move(done);
    advance_soon();
  }

  [[nodiscard]] bool is_ready() const override { return ready_; }
  [[nodiscard]] std::size_t room_count() const override { return rooms_; }

 private:
  Batch& next_batch() {
    if (waiting_.empty()) waiting_since_ = loop().now();
    advance_soon();
    return waiting_;
  }

  /// Posted, so that the rest of this turn's requests join the batch.
  void advance_soon() {
    if (std::exchange(advance_posted_, true)) return;
    loop().post([this] {
      advance_posted_ = false;
      advance();
    });
  }

  void advance() {
    if (!ready_) std::exchange(waiting_, {}).fail();
    if (working_ || synced_just_now_) return;
    if (ready_ && !waiting_.empty()) {
      std::swap(running_, waiting_);
      synced_just_now_ = !running_.commits.asked().empty();
      if (synced_just_now_) next_sync_->set(time_between_syncs);
      work([this] { running_.run(ledger_); }, [this] { running_.answer(); });
      const auto waited = std::chrono::ceil<Millis>(loop().now() - waiting_since_);
      if (longest_wait - waited < store_timeout) watchdog_->set(longest_wait - waited);
    } else if (on_closed_) {
      finish_closing();
    }
  }

  /// Runs `task` on the worker and then, back on the loop, `on_success` or the failure path.
  void work(std::function<void()> task, std::function<void()> on_success) {
    working_ = true;
    watchdog_->set(store_timeout);
    worker_.start([this, task = std::move(task), on_success = std::move(on_success)] {
      std::optional<std::string> failure;
      try {
        task();
      } catch (const StoreError& error) {
        failure = error.what();
      }
      loop().post([this, failure, on_success] { on_worked(failure, on_success); });
    });
  }

  void on_worked(const std::optional<std::string>& failure, const std::function<void()>& on_success) {
    working_ = false;
    watchdog_->cancel();
    if (failure) {
      fail(*failure);
    } else {
      rooms_ = ledger_.room_count();
      on_success();
    }
    running_.clear();
    if (!ready_) recovery_->set(recovery_interval);
    advance_soon();
  }

  void fail(const std::string& cause) {
    if (std::exchange(ready_, false)) spdlog::error("store unavailable: {}: {}", path_, cause);
    running_.fail();
    advance_soon();
  }

  void try_to_recover() {
    if (working_ || closed_) return;
    work([this] { ledger_.recover(); },
         [this] {
           spdlog::info("store recovered: {}", path_);
           ready_ = true;
           end_outage();
         });
  }

  void finish_closing() {
    const bool was_ready = std::exchange(ready_, false);
    if (!std::exchange(closed_, true) && was_ready) return work([this] { ledger_.fold_all(); }, [] {});
    std::exchange(on_closed_, nullptr)();
  }

  std::string path_;
  sqlite::Ledger ledger_;
  std::size_t rooms_;
  bool ready_ = true;
  bool working_ = false;
  bool synced_just_now_ = false;
  bool advance_posted_ = false;
  bool closed_ = false;
  std::function<void()> on_closed_;
  /// Each caller has one call outstanding at most, which bounds these.
  Batch waiting_;
  SteadyTime waiting_since_;
  Batch running_;
  std::unique_ptr<Timer> watchdog_ = loop().make_timer([this] { fail("the disk does not answer"); });
  std::unique_ptr<Timer> next_sync_ = loop().make_timer([this] {
    synced_just_now_ = false;
    advance();
  });
  std::unique_ptr<Timer> recovery_ = loop().make_timer([this] { try_to_recover(); });
  /// Last, so that the thread stops before anything that it uses is destroyed.
  sqlite::Worker worker_;
};

}  // namespace

std::unique_ptr<Store> open_sqlite_store(EventLoop& loop, const std::string& path, std::size_t max_rooms) {
  try {
    return std::make_unique<SqliteStore>(loop, path, max_rooms);
  } catch (const std::runtime_error& error) {
    throw StoreError("cannot open the store " + path + ": " + error.what());
  }
}

}  // namespace ttt
