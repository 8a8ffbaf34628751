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

  /// At once, while the room and its sockets are still in the processor's cache.
  void commit(Commit commit, CommitCallback done) override { done(table_.apply(std::move(commit))); }

  void due(Lane lane, Instant until, std::size_t limit, KeysCallback done) override {
    loop().post([done = std::move(done), keys = table_.due(lane, until, limit)] { done(keys); });
  }

  void close(std::function<void()> done) override { loop().post(std::move(done)); }

  [[nodiscard]] bool is_ready() const override { return true; }
  [[nodiscard]] std::size_t room_count() const override { return table_.room_count(); }

 private:
  RecordTable table_;
};

}  // namespace

std::unique_ptr<Store> open_memory_store(EventLoop& loop, std::size_t max_rooms) {
  return std::make_unique<MemoryStore>(loop, max_rooms);
}

}  // namespace ttt
