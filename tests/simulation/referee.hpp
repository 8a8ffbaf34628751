#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "room/change.hpp"
#include "room/context.hpp"
#include "simulation/faulty_store.hpp"

namespace ttt {

/// Throws unless a promise has been kept.
void insist(bool kept, const char* promise);

/// Sees every commit and every message, and holds them to the server's promises.
class Referee {
 public:
  Referee(const Backend& backend, const RoomPolicy& policy) : backend_(backend), policy_(policy) {}

  void on_commit(const Commit& commit);
  /// The hub has been given `request`. `client`, if given, is waiting for the reply.
  void on_request(const void* client, const std::string& code, const nlohmann::json& request);
  /// The client has had its reply, or has gone.
  void forget_move(const void* client) { waiting_moves_.erase(client); }
  /// A server with a store of its own has been paused until now.
  void on_pause_ended() { pause_ended_ = backend_.loop.instant(); }
  void on_removal_asked(const std::string& code) { removals_.insert(code); }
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
  /// A place in a room's play: its code, and the game, ply and undos.
  using Turn = std::tuple<std::string, std::uint64_t, std::uint64_t, std::uint64_t>;
  struct WaitingMove {
    Turn turn;
    Instant arrived;
  };

  [[nodiscard]] static Turn turn_of(const std::string& code, const Room& room);
  void check_deletion(const std::string& code);
  void check_change(const std::string& code, const Room& before, const Room& after);
  void check_moves(const Room& before, const Room& after);
  void check_charge(const std::string& code, const Room& before, const Room& after);
  void check_ending(const std::string& code, const Room& before, const Outcome& outcome);
  void check_history(const Commit& commit, const Room* before, const Room& after);
  /// Nobody is charged for any time before this.
  [[nodiscard]] Instant served_since() const { return std::max(backend_.roster.up_since, pause_ended_); }

  const Backend& backend_;
  const RoomPolicy& policy_;
  std::map<std::string, Room> rooms_;
  std::map<std::pair<std::string, std::uint64_t>, Room> versions_;
  /// The numbers of each room's finished games.
  std::map<std::string, std::vector<std::uint32_t>> finished_;
  std::map<Turn, Instant> latest_arrivals_;
  std::map<const void*, WaitingMove> waiting_moves_;
  std::set<std::string> removals_;
  Instant pause_ended_;
  std::map<std::string, std::uint64_t> shown_;
  std::map<std::pair<std::string, Seat>, std::string> seat_tokens_;
};

}  // namespace ttt
