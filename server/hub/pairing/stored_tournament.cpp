#include "hub/pairing/stored_tournament.hpp"

#include <utility>

#include "hub/services.hpp"
#include "record/tournament_record.hpp"

namespace ttt {

StoredTournament::StoredTournament(const Record& record)
    : revision_(record.exists() ? record.revision : 0), checksum_(checksum_in(record.body)) {
  if (!record.is_tournament()) return;
  auto decoded = decode_tournament(record.body);
  if (auto* tournament = std::get_if<Tournament>(&decoded)) {
    content_ = std::move(*tournament);
  } else if (std::holds_alternative<TooNew>(decoded)) {
    content_ = TooNew{};
  } else {
    content_ = record;
  }
}

StoredTournament::StoredTournament(Tournament committed, const Record& record) {
  if (!record.exists()) return;
  content_ = std::move(committed);
  revision_ = record.revision;
  checksum_ = checksum_in(record.body);
}

bool StoredTournament::is_from(const Record& record) const {
  // A store that has lost its last write gives out that revision again.
  return record.exists() && record.revision == revision_ && checksum_in(record.body) == checksum_;
}

std::optional<Error> StoredTournament::refusal() const {
  if (tournament() != nullptr) return tournament()->is_deleted ? std::optional(no_such_tournament()) : std::nullopt;
  if (is_too_new())
    return Error{ErrorCode::unavailable, "this tournament was stored by a newer release than this server's"};
  if (damage() != nullptr) return Error{ErrorCode::tournament_not_found, "this tournament's stored record is damaged"};
  if (revision_ == 0) return no_such_tournament();
  return Error{.code = ErrorCode::tournament_not_found,
               .message = "that code is a room's, not a tournament's",
               .is_code_of_other_kind = true};
}

const TableMessage& StoredTournament::table(std::string_view code, const RoomPolicy& policy) {
  if (!table_) table_.emplace(code, std::get<Tournament>(content_), policy);
  return *table_;
}

void StoredTournament::inherit_table(StoredTournament& earlier) {
  if (tournament() == nullptr || earlier.tournament() == nullptr) return;
  if (tournament()->version == earlier.tournament()->version) table_ = std::move(earlier.table_);
}

}  // namespace ttt
