#include "store/memory/memory_store.hpp"

#include <utility>
#include <vector>

#include "store/local_store.hpp"
#include "store/memory/record_table.hpp"

namespace ttt {
namespace {

class MemoryStore final : public LocalStore {
 public:
  MemoryStore(EventLoop& loop, std::size_t max_rooms) : LocalStore(loop), table_(max_rooms) {}

  void load(const std::string& key, LoadCallback done) override {
    loop().post([done = std::move(done), record = table_.get(key)] { done(record); });
  }

  void commit(Commit commit, CommitCallback done) override {
    // One posted task answers all of a turn's commits, which is cheaper than a task for each.
    if (unanswered_.empty()) loop().post([this] { answer_commits(); });
    unanswered_.emplace_back(std::move(done), table_.apply(std::move(commit)));
  }

  void due(Lane lane, Instant until, std::size_t limit, KeysCallback done) override {
    loop().post([done = std::move(done), keys = table_.due(lane, until, limit)] { done(keys); });
  }

  void close(std::function<void()> done) override { loop().post(std::move(done)); }

  [[nodiscard]] bool is_ready() const override { return true; }
  [[nodiscard]] std::size_t room_count() const override { return table_.room_count(); }

 private:
  void answer_commits() {
    answering_.swap(unanswered_);
    for (const auto& [done, result] : answering_) done(result);
    answering_.clear();
  }

  RecordTable table_;
  std::vector<std::pair<CommitCallback, CommitResult>> unanswered_;
  std::vector<std::pair<CommitCallback, CommitResult>> answering_;
};

}  // namespace

std::unique_ptr<Store> open_memory_store(EventLoop& loop, std::size_t max_rooms) {
  return std::make_unique<MemoryStore>(loop, max_rooms);
}

}  // namespace ttt
