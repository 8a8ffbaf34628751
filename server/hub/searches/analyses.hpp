#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "base/token_bucket.hpp"
#include "hub/searches/search_queue.hpp"
#include "protocol/analysis.hpp"

namespace ttt {

/// Answers /api/analysis: on the loop for a solved variant, and through the queue of searches for any other.
class Analyses {
  struct Pending;

 public:
  /// How many positions one address may have searched. Those of a solved variant are free.
  static constexpr Rate position_rate{30, 600};
  /// The most addresses whose rates are remembered.
  static constexpr std::size_t capacity = 4'096;

  /// The JSON body, or `invalid_request` or `rate_limited`.
  using Answer = std::variant<std::string, Error>;
  /// Dropping it cancels the analysis, whose `done` is then never called. It may be dropped inside
  /// `done`, and may outlive this object.
  using Handle = std::shared_ptr<Pending>;

  Analyses(SearchQueue& searches, EventLoop& loop, bool rate_limits)
      : searches_(searches), loop_(loop), rate_limits_(rate_limits) {}

  /// Calls `done` on the loop, and never before this returns. The query's text is not kept.
  [[nodiscard]] Handle analyse(const Address& address, const AnalysisQuery& query, std::function<void(Answer)> done);

 private:
  [[nodiscard]] std::optional<Error> start_searches(const Address& address, const Handle& pending);
  [[nodiscard]] TokenBucket& bucket_of(const Address& address);
  void answer_soon(const Handle& pending, Answer answer);

  SearchQueue& searches_;
  EventLoop& loop_;
  bool rate_limits_;
  std::map<Address, TokenBucket> buckets_;
};

}  // namespace ttt
