#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/roster.hpp"
#include "store/redis/connection.hpp"
#include "store/redis/framing.hpp"
#include "store/redis/redis_store.hpp"
#include "store/redis/remote_clock.hpp"

namespace ttt::redis {

enum class Script : std::uint8_t { beat, commit, due, history };

/// This node's membership of one Redis: its two connections, its lease, and Redis's clock.
/// After any failure it drops both connections and starts again from the top.
class Link {
 public:
  struct Events {
    /// Subscriptions are gone, so they must be made again.
    std::function<void()> on_up;
    std::function<void()> on_roster;
    std::function<void(std::string_view key, std::string_view payload)> on_message;
  };

  Link(AsioLoop& loop, RedisAddress address, std::uint8_t newest_format, Events events);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  /// Runs the loop until the link is up, and throws StoreError if the first attempt fails.
  void open();
  /// Gives up the lease, so that this node's players show as away at once.
  void close(std::function<void()> done);

  // These need the link to be up. An error from Redis takes it down and counts as no reply.
  void send(const std::vector<std::string>& words, Connection::Callback done);
  void run(Script script, std::vector<std::string> arguments, Connection::Callback done);
  /// Gives a record for each of `keys`, in order, or nothing if the link fails.
  void load_all(const std::vector<std::string>& keys, std::function<void(std::optional<std::vector<Record>>)> done);
  void subscribe(const std::string& key, std::function<void()> done);
  void unsubscribe(const std::string& key);
  /// Reads the roster now, ahead of the next heartbeat.
  void refresh(std::function<void()> done);

  [[nodiscard]] bool is_up() const { return up_; }
  [[nodiscard]] Instant now() const { return clock_.at(loop_.now()); }
  [[nodiscard]] const Roster& roster() const { return roster_; }
  [[nodiscard]] std::size_t room_count() const { return rooms_; }
  [[nodiscard]] const std::string& channel_prefix() const { return channel_prefix_; }

 private:
  void connect();
  [[nodiscard]] std::shared_ptr<Connection> make_connection(bool for_news);
  void listen_for_news();
  void heartbeat();
  void beat(std::function<void()> done);
  void warn_about_durability();
  void fail(const std::string& cause);
  void disconnect();
  [[nodiscard]] Connection::Callback checked(Connection::Callback done = [](Reply) {});

  AsioLoop& loop_;
  RedisAddress address_;
  std::uint8_t newest_format_;
  Events events_;
  /// Channels are shared by all of a Redis's databases, so these carry the number.
  std::string channel_prefix_;
  std::shared_ptr<Connection> commands_;
  std::shared_ptr<Connection> news_;
  std::array<std::string, 4> script_hashes_;
  std::unique_ptr<Timer> heartbeat_timer_;
  std::unique_ptr<Timer> reconnect_timer_;
  std::vector<std::function<void()>> awaiting_refresh_;

  RemoteClock clock_;
  bool clock_jumped_ = false;
  Roster roster_;
  std::size_t rooms_ = 0;
  bool up_ = false;
  bool ever_up_ = false;
  bool closing_ = false;
  std::optional<std::string> last_failure_;
};

}  // namespace ttt::redis
