#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "store/sqlite/tables.hpp"

namespace ttt::sqlite {

/// Calls that share one transaction and one sync. `run` is for the disk's thread and the rest is for the
/// loop, which may `refuse` a batch that is still running.
class Batch {
 public:
  enum class Kind : std::uint8_t { read, write };

  /// `done` will be given what `query` returns, or `refusal`.
  template <class Answer, class Query>
  void add(Kind kind, Query query, Answer refusal, std::function<void(Answer)> done) {
    (kind == Kind::read ? reads_ : writes_)
        .push_back(std::make_unique<CallFor<Answer, Query>>(std::move(query), std::move(refusal), std::move(done)));
  }

  [[nodiscard]] bool empty() const { return reads_.empty() && writes_.empty(); }
  [[nodiscard]] bool has_writes() const { return !writes_.empty(); }

  void run(Tables& tables) {
    // Reads go first, because meeting a damaged page inside a transaction would fail all of it.
    for (const auto& call : reads_) call->run(tables);
    const auto write_all = [&] {
      for (const auto& call : writes_) call->run(tables);
    };
    if (tables.transact(write_all)) return;
    // One of the writes met a damaged page. Each now gets a transaction of its own, so that the others succeed.
    for (const auto& call : writes_) {
      if (!tables.transact([&] { call->run(tables); })) call->fail();
    }
  }

  void answer() { for_each_call(&Call::answer); }
  void refuse() { for_each_call(&Call::refuse); }

 private:
  struct Call {
    virtual ~Call() = default;
    virtual void run(Tables& tables) = 0;
    /// Makes the refusal its answer.
    virtual void fail() = 0;
    virtual void answer() = 0;
    virtual void refuse() = 0;
  };

  template <class Answer, class Query>
  class CallFor final : public Call {
   public:
    CallFor(Query query, Answer refusal, std::function<void(Answer)> done)
        : query_(std::move(query)), refusal_(std::move(refusal)), done_(std::move(done)) {}

    void run(Tables& tables) override { result_ = query_(tables); }
    void fail() override { result_ = refusal_; }
    void answer() override { done_(std::move(result_)); }
    void refuse() override { done_(refusal_); }

   private:
    Query query_;
    Answer result_{};
    Answer refusal_;
    std::function<void(Answer)> done_;
  };

  void for_each_call(void (Call::*action)()) {
    for (const auto& call : writes_) std::invoke(action, *call);
    for (const auto& call : reads_) std::invoke(action, *call);
  }

  std::vector<std::unique_ptr<Call>> reads_;
  std::vector<std::unique_ptr<Call>> writes_;
};

}  // namespace ttt::sqlite
