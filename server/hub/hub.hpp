#pragma once

#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <variant>

#include "hub/matchmaker.hpp"
#include "hub/rooms.hpp"

namespace ttt {

/// Everything between a connection's messages and the store. It knows nothing of sockets.
class Hub {
 public:
  using PeekCallback = std::function<void(std::variant<std::string, Error>)>;

  Hub(const Services& services, bool rate_limits);

  [[nodiscard]] SessionPtr connect(Peer& peer, const Address& address);
  /// The next message must wait for the peer's `read_next`.
  void receive(const SessionPtr& session, std::string_view message);
  /// The peer hears nothing after this.
  static void disconnect(Session& session);

  /// Gives the state that a spectator would get, without entering the room.
  void peek(std::string_view typed_code, const Address& address, PeekCallback done);

  /// Players are about to be disconnected, and no flag may fall on them for that.
  void prepare_to_stop() { rooms_.stop_sweeping(); }

  [[nodiscard]] bool is_stopping() const { return rooms_.has_stopped(); }
  [[nodiscard]] bool is_ready() const { return services_.store.is_ready() && !is_stopping(); }
  [[nodiscard]] std::size_t loaded_rooms() const { return rooms_.size(); }

 private:
  void handle(const SessionPtr& session, Create create);
  void handle(const SessionPtr& session, Join join);
  void handle(const SessionPtr& session, Resume resume);
  void handle(const SessionPtr& session, const Watch& watch);
  void handle(const SessionPtr& session, Match match);
  static void handle(const SessionPtr& session, const Play& play);
  static void handle(const SessionPtr& session, Sync sync);
  static void handle(const SessionPtr& session, Leave leave);
  static void handle(const SessionPtr& session, Ping ping);

  void open_room(const SessionPtr& session, const std::shared_ptr<const Setup>& setup, const std::string& token);
  void enter(const SessionPtr& session, std::string_view typed_code, Command command, std::string token);
  /// Runs `job` in the room that a stranger names, under the limit on guessing.
  void look_up(std::string_view typed_code, const Address& address, Job job);

  Services services_;
  AddressLimits limits_;
  Rooms rooms_;
  /// One a variant.
  std::deque<Matchmaker> matchmakers_;
};

}  // namespace ttt
