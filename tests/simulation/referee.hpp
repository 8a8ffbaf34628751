#pragma once

#include <map>
#include <optional>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "room/context.hpp"
#include "room/room.hpp"
#include "simulation/faulty_store.hpp"

namespace ttt {

/// Throws unless a promise has been kept.
void insist(bool kept, const char* promise);

/// Sees every commit and every message, and holds them to the server's promises.
class Referee {
 public:
  Referee(const Engine& engine, const RoomPolicy& policy) : engine_(engine), policy_(policy) {}

  void on_write(const Write& write);
  void on_state(const nlohmann::json& state);
  /// `state` is the one that follows `joined`.
  void on_seated(const nlohmann::json& state, const std::string& token);

  /// The newest version that any client has been shown.
  [[nodiscard]] std::uint64_t shown(const std::string& code) const;
  /// Null once it has been deleted.
  [[nodiscard]] const Room* stored(const std::string& code) const;
  [[nodiscard]] const std::map<std::string, Room>& rooms() const { return rooms_; }

  /// How often each thing happened, to show that the checks had something to check.
  std::map<std::string, int> tally;

 private:
  void check_change(const Room& before, const Room& after);
  void check_ending(const Room& before, const Outcome& outcome);

  const Engine& engine_;
  const RoomPolicy& policy_;
  std::map<std::string, Room> rooms_;
  std::map<std::pair<std::string, std::uint64_t>, Room> history_;
  std::map<std::string, std::uint64_t> shown_;
  std::map<std::pair<std::string, Seat>, std::string> seat_tokens_;
};

}  // namespace ttt
