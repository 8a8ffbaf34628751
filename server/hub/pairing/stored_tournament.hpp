#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "protocol/table.hpp"
#include "record/envelope.hpp"
#include "room/error.hpp"
#include "store/store.hpp"
#include "tournament/tournament.hpp"

namespace ttt {

/// What the store holds under one code, to someone who takes that code for a tournament's.
class StoredTournament {
 public:
  /// There is no record.
  StoredTournament() = default;
  explicit StoredTournament(const Record& record);
  /// As it is once `record`, which holds or deletes `committed`, has been stored.
  StoredTournament(Tournament committed, const Record& record);

  /// Null unless there is a tournament that this release can read. One that has been deleted is still given.
  [[nodiscard]] const Tournament* tournament() const { return std::get_if<Tournament>(&content_); }
  /// Null unless the record is a tournament's, and is damaged.
  [[nodiscard]] const Record* damage() const { return std::get_if<Record>(&content_); }
  [[nodiscard]] bool is_too_new() const { return std::holds_alternative<TooNew>(content_); }
  /// 0 if there is no record of any kind.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  /// Whether `record` is the one that this was made from, and so need not be decoded again.
  [[nodiscard]] bool is_from(const Record& record) const;

  /// Why clients cannot use it, if they cannot.
  [[nodiscard]] std::optional<Error> refusal() const;
  /// Clients poll the table, so it is encoded once for each version. There must be a tournament.
  [[nodiscard]] const TableMessage& table(std::string_view code, const RoomPolicy& policy);

  /// Keeps the table of `earlier`, if it is still true.
  void inherit_table(StoredTournament& earlier);

 private:
  std::variant<std::monostate, Tournament, TooNew, Record> content_;
  std::uint64_t revision_ = 0;
  std::string checksum_;
  std::optional<TableMessage> table_;
};

}  // namespace ttt
