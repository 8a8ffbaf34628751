#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/event_loop.hpp"
#include "store/redis/transport.hpp"

struct redisReader;
struct redisReply;

namespace ttt::redis {

/// A view of one of hiredis's replies, valid during its callback. A missing part reads as empty.
class Reply {
 public:
  explicit Reply(const redisReply* reply = nullptr) : reply_(reply) {}

  /// False if the connection failed before the answer came.
  [[nodiscard]] bool arrived() const { return reply_ != nullptr; }
  [[nodiscard]] bool is_error() const;
  [[nodiscard]] std::string_view text() const;
  /// An integer, or a string of digits.
  [[nodiscard]] std::int64_t integer() const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Reply operator[](std::size_t index) const;
  /// The text of each element of an array.
  [[nodiscard]] std::vector<std::string> texts() const;

 private:
  const redisReply* reply_;
};

/// Something that was published on a channel.
struct Message {
  std::string channel;
  std::string payload;
};

/// One pipelined connection. hiredis only formats and parses, because its own connect would block the event loop.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  using Callback = std::function<void(Reply)>;

  struct Events {
    /// Called once, before the callbacks that are still waiting. A reply that is overdue counts.
    std::function<void(const std::string& cause)> on_failure;
    /// The messages that one read brought.
    std::function<void(std::vector<Message>)> on_messages{};
  };

  Connection(EventLoop& loop, std::unique_ptr<Transport> transport, Events events);

  /// Commands may be sent at once; they wait for the connection.
  void open(const Endpoints& endpoints);
  /// The connection must not have failed or been closed.
  void send(const std::vector<std::string>& words, Callback done);
  /// Answers the callbacks that are waiting, and reports nothing more.
  void close();

 private:
  struct Pending {
    Callback done;
    SteadyTime sent;
  };
  struct FreeReader {
    void operator()(redisReader* reader) const;
  };

  void write();
  void read();
  void dispatch(std::size_t size);
  void check_deadline();
  void fail(const std::string& cause);

  EventLoop& loop_;
  Events events_;
  std::unique_ptr<Transport> transport_;
  std::unique_ptr<redisReader, FreeReader> reader_;
  std::unique_ptr<Timer> watchdog_;
  SteadyTime heard_at_;
  /// Each loaded room has a few commands outstanding at most, which bounds this.
  std::deque<Pending> pending_;
  std::string unsent_;
  std::string sending_;
  std::array<char, 65'536> input_{};
  /// Whether a write is under way or about to be. It starts out set, so that nothing is written before connecting.
  bool writing_ = true;
  bool watching_ = false;
  bool closed_ = false;
};

}  // namespace ttt::redis
