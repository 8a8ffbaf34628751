#pragma once

#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "store/store.hpp"

namespace ttt {

/// Records, their histories and their index, in memory. Each call does at once what Store's does later.
class RecordTable {
 public:
  explicit RecordTable(Holdings limits) : limits_(limits) {}

  [[nodiscard]] Record get(const std::string& key) const { return stored(key); }
  [[nodiscard]] CommitResult apply(Commit commit);
  [[nodiscard]] std::vector<std::string> due(Lane lane, Instant until, std::size_t limit) const;
  [[nodiscard]] std::vector<std::string> history(const std::string& key, std::size_t skipped = 0) const;
  [[nodiscard]] RoomPage list_rooms(const std::string& cursor, std::size_t limit) const;
  [[nodiscard]] Holdings held() const { return held_; }
  [[nodiscard]] Holdings limits() const { return limits_; }

 private:
  struct Row {
    Record record;
    std::vector<std::string> history;
  };

  [[nodiscard]] const Record& stored(const std::string& key) const;
  void put(Write write);
  void append(HistoryEntry entry);

  Holdings limits_;
  Holdings held_;
  std::unordered_map<std::string, Row> rows_;
  /// The views in these two are of keys in `rows_`.
  std::set<std::string_view> keys_in_order_;
  std::set<std::tuple<Lane, Instant, std::string_view>> index_;
};

}  // namespace ttt
