#pragma once

#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>

#include "store/store.hpp"

namespace ttt {

/// Records and their index, in memory.
class RecordTable {
 public:
  explicit RecordTable(std::size_t max_rooms) : max_rooms_(max_rooms) {}

  [[nodiscard]] Record get(const std::string& key) const;
  [[nodiscard]] CommitResult apply(Commit commit);
  [[nodiscard]] std::vector<std::string> due(Lane lane, Instant until, std::size_t limit) const;
  [[nodiscard]] std::size_t room_count() const { return rooms_; }

 private:
  void put(Write write);

  std::size_t max_rooms_;
  std::size_t rooms_ = 0;
  std::unordered_map<std::string, Record> records_;
  /// The views are of keys in `records_`.
  std::set<std::tuple<Lane, Instant, std::string_view>> index_;
};

}  // namespace ttt
