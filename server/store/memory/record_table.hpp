#pragma once

#include <list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "store/store.hpp"

namespace ttt {

/// Records, their histories and their index, in memory. Each call does at once what Store's does later.
class RecordTable {
 public:
  explicit RecordTable(std::size_t max_rooms) : max_rooms_(max_rooms) {}

  [[nodiscard]] Record get(const std::string& key) const { return stored(key); }
  [[nodiscard]] CommitResult apply(Commit commit);
  [[nodiscard]] std::vector<std::string> due(Lane lane, Instant until, std::size_t limit) const;
  [[nodiscard]] std::vector<std::string> history(const std::string& key) const;
  [[nodiscard]] RoomPage list_rooms(const std::string& cursor, std::size_t limit) const;
  [[nodiscard]] std::size_t room_count() const { return rooms_; }
  [[nodiscard]] std::size_t room_limit() const { return max_rooms_; }

 private:
  struct Row {
    Record record;
    std::list<std::string> history;
  };

  [[nodiscard]] const Record& stored(const std::string& key) const;
  void put(Write write);
  void append(HistoryEntry entry);

  std::size_t max_rooms_;
  std::size_t rooms_ = 0;
  std::map<std::string, Row> rows_;
  /// The views are of keys in `rows_`.
  std::set<std::tuple<Lane, Instant, std::string_view>> index_;
};

}  // namespace ttt
