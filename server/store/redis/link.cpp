#include "store/redis/link.hpp"

#include <spdlog/spdlog.h>

#include "base/names.hpp"
#include "store/redis/scripts.hpp"

namespace ttt::redis {
namespace {

/// Several beats fit in the silence that the scripts take for an outage.
constexpr Millis beat_interval{250};
constexpr Millis reconnect_interval{250};
constexpr std::array script_bodies{scripts::beat, scripts::commit, scripts::due, scripts::history};

std::string flag(bool set) { return set ? "1" : "0"; }

}  // namespace

Link::Link(AsioLoop& loop, RedisAddress address, std::uint8_t newest_format, Events events)
    : loop_(loop),
      address_(std::move(address)),
      newest_format_(newest_format),
      events_(std::move(events)),
      channel_prefix_(std::string(key_prefix) + std::to_string(address_.database) + ":"),
      heartbeat_timer_(loop.make_timer([this] { heartbeat(); })),
      reconnect_timer_(loop.make_timer([this] { connect(); })) {}

Link::~Link() { disconnect(); }  // NOLINT(bugprone-exception-escape): only for want of memory

void Link::open() {
  connect();
  loop_.context().restart();
  while (!up_ && !last_failure_) loop_.context().run_one();
  if (!last_failure_) return;
  reconnect_timer_->cancel();
  loop_.context().poll();  // Lets the failed commands answer while this object still exists.
  throw StoreError("cannot open the store " + address_.describe() + ": " + *last_failure_);
}

void Link::close(std::function<void()> done) {
  closing_ = true;
  heartbeat_timer_->cancel();
  reconnect_timer_->cancel();
  if (!std::exchange(up_, false)) {
    disconnect();
    return loop_.post(std::move(done));
  }
  commands_->send({"ZREM", std::string(key_prefix) + "nodes", std::to_string(roster_.self)},
                  [this, done = std::move(done)](Reply) {
                    disconnect();
                    loop_.post(done);
                  });
}

void Link::connect() {
  commands_ = make_connection(false);
  if (address_.database != 0) commands_->send({"SELECT", std::to_string(address_.database)}, checked());
  // Scripts do not survive a restart. Loading them here also covers NOSCRIPT, which drops the link.
  for (std::size_t index = 0; index < script_bodies.size(); ++index) {
    const std::string source = std::string(scripts::prelude) + std::string(script_bodies[index]);
    commands_->send({"SCRIPT", "LOAD", source}, checked([this, index](Reply hash) {
                      if (!hash.arrived()) return;
                      script_hashes_[index] = hash.text();
                      if (index + 1 == script_bodies.size()) beat([this] { listen_for_news(); });
                    }));
  }
}

std::shared_ptr<Connection> Link::make_connection(bool for_news) {
  Connection::Events events{.on_failure = [this](const std::string& cause) { fail(cause); }};
  if (for_news) {
    events.on_message = [this](std::string_view channel, std::string_view payload) {
      events_.on_message(channel.substr(std::min(channel.size(), channel_prefix_.size())), payload);
    };
  }
  auto connection = std::make_shared<Connection>(loop_, std::move(events));
  connection->open(address_.host, address_.port);
  const auto on_authenticated = [this](Reply reply) {
    // Some errors quote the command's arguments, so only their first word is repeated.
    if (reply.is_error()) fail("authentication failed: " + std::string(reply.text().substr(0, reply.text().find(' '))));
  };
  if (!address_.user.empty()) {
    connection->send({"AUTH", address_.user, address_.password}, on_authenticated);
  } else if (!address_.password.empty()) {
    connection->send({"AUTH", address_.password}, on_authenticated);
  }
  return connection;
}

void Link::listen_for_news() {
  if (!commands_ || closing_) return;
  if (!ever_up_) warn_about_durability();
  news_ = make_connection(true);
  // Nothing is published here. Its subscribers are the nodes that are connected.
  news_->send({"SUBSCRIBE", channel_prefix_}, checked([this](Reply reply) {
                if (!reply.arrived()) return;
                if (std::exchange(ever_up_, true)) spdlog::info("store recovered: {}", address_.describe());
                last_failure_.reset();
                up_ = true;
                heartbeat_timer_->set(beat_interval);
                events_.on_up();
              }));
}

void Link::heartbeat() {
  heartbeat_timer_->set(beat_interval);
  news_->send({"PING"}, checked());
  beat([] {});
}

void Link::refresh(std::function<void()> done) {
  awaiting_refresh_.push_back(std::move(done));
  if (awaiting_refresh_.size() > 1) return;
  beat([this] {
    for (const auto& waiter : std::exchange(awaiting_refresh_, {})) waiter();
  });
}

void Link::beat(std::function<void()> done) {
  const std::string node = std::to_string(roster_.self);
  run(Script::beat,
      {node, channel_prefix_, flag(!up_), flag(std::exchange(clock_jumped_, false)), std::to_string(newest_format_)},
      [this, done = std::move(done), sent = loop_.now()](Reply reply) {
        if (!reply.arrived()) return done();
        Roster roster{.self = static_cast<NodeId>(reply[2].integer()),
                      .newest = static_cast<NodeId>(reply[3].integer()),
                      .up_since = Instant(Millis(reply[1].integer())),
                      .common_format = static_cast<std::uint8_t>(reply[6].integer())};
        for (std::size_t index = 0; index < reply[5].size(); ++index) {
          roster.alive.push_back(static_cast<NodeId>(reply[5][index].integer()));
        }
        std::ranges::sort(roster.alive);
        rooms_ = static_cast<std::size_t>(reply[4].integer());

        const Instant redis_time(Millis(reply[0].integer()));
        if (roster.up_since != roster_.up_since) {
          clock_.reset(redis_time, sent, loop_.now());
        } else if (!clock_.follow(redis_time, sent, loop_.now())) {
          clock_jumped_ = true;
        }
        if (std::exchange(roster_, roster) != roster && up_) events_.on_roster();
        done();
      });
}

void Link::warn_about_durability() {
  struct Expectation {
    std::string_view setting;
    std::string_view wanted;
    std::string_view risk;
  };
  static constexpr std::array expectations{
      Expectation{"appendonly", "yes", "a restart of Redis can lose games"},
      Expectation{"appendfsync", "always", "a power cut can lose the last moves"},
      Expectation{"maxmemory-policy", "noeviction", "rooms can be evicted"},
  };
  for (const Expectation& expected : expectations) {
    commands_->send({"CONFIG", "GET", std::string(expected.setting)}, [&expected](Reply reply) {
      const std::string_view value = reply[1].text();
      if (reply.is_error()) {
        spdlog::info("cannot check that Redis has {} {}: CONFIG is not allowed", expected.setting, expected.wanted);
      } else if (!value.empty() && value != expected.wanted) {
        spdlog::warn("Redis has {} {}, not {}: {}", expected.setting, value, expected.wanted, expected.risk);
      }
    });
  }
}

void Link::send(const std::vector<std::string>& words, Connection::Callback done) {
  commands_->send(words, checked(std::move(done)));
}

void Link::run(Script script, std::vector<std::string> arguments, Connection::Callback done) {
  arguments.insert(arguments.begin(), {"EVALSHA", script_hashes_[index_of(script)], "0", std::string(key_prefix)});
  send(arguments, std::move(done));
}

void Link::load_all(const std::vector<std::string>& keys,
                    std::function<void(std::optional<std::vector<Record>>)> done) {
  if (keys.empty()) return loop_.post([done = std::move(done)] { done(std::vector<Record>()); });
  std::vector<std::string> words{"MGET"};
  for (const std::string& key : keys) words.push_back(record_name(key));
  send(words, [count = keys.size(), done = std::move(done)](Reply reply) {
    if (!reply.arrived()) return done(std::nullopt);
    std::vector<Record> records(count);
    for (std::size_t index = 0; index < count; ++index) records[index] = unframe(reply[index].text());
    done(std::move(records));
  });
}

void Link::subscribe(const std::string& key, std::function<void()> done) {
  news_->send({"SUBSCRIBE", channel_prefix_ + key}, checked([done = std::move(done)](Reply) { done(); }));
}

void Link::unsubscribe(const std::string& key) { news_->send({"UNSUBSCRIBE", channel_prefix_ + key}, checked()); }

Connection::Callback Link::checked(Connection::Callback done) {
  return [this, done = std::move(done)](Reply reply) {
    if (!reply.is_error()) return done(reply);
    fail(std::string(reply.text()));
    done(Reply());
  };
}

void Link::fail(const std::string& cause) {
  if (ever_up_ && !closing_ && !last_failure_) spdlog::error("store unavailable: {}: {}", address_.describe(), cause);
  last_failure_ = cause;
  disconnect();
  if (!closing_) reconnect_timer_->set(reconnect_interval);
}

void Link::disconnect() {
  up_ = false;
  heartbeat_timer_->cancel();
  for (const auto& connection : {std::exchange(commands_, nullptr), std::exchange(news_, nullptr)}) {
    if (connection) connection->close();
  }
}

}  // namespace ttt::redis
