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

  void load(const std::string& key, LoadCallback done) override { answer(std::move(done), table_.get(key)); }

  void commit(Commit commit, CommitCallback done) override { answer(std::move(done), table_.apply(std::move(commit))); }

  void due(Lane lane, Instant until, std::size_t limit, KeysCallback done) override {
    answer(std::move(done), table_.due(lane, until, limit));
  }

  void history(const std::string& key, HistoryCallback done) override { answer(std::move(done), table_.history(key)); }

  void list_rooms(const std::string& cursor, std::size_t limit, PageCallback done) override {
    answer(std::move(done), table_.list_rooms(cursor, limit));
  }

  void close(std::function<void()> done) override { loop().post(std::move(done)); }

  [[nodiscard]] bool is_ready() const override { return true; }
  [[nodiscard]] std::size_t room_count() const override { return table_.room_count(); }
  [[nodiscard]] std::size_t room_limit() const override { return table_.room_limit(); }

 private:
  template <class Callback, class Answer>
  void answer(Callback done, Answer result) {
    loop().post([done = std::move(done), result = std::move(result)]() mutable { done(std::move(result)); });
  }

  RecordTable table_;
};

}  // namespace

std::unique_ptr<Store> open_memory_store(EventLoop& loop, std::size_t max_rooms) {
  return std::make_unique<MemoryStore>(loop, max_rooms);
}

}  // namespace ttt
