#include "store/redis/connection.hpp"

#include <hiredis/hiredis.h>

#include <charconv>
#include <new>
#include <vector>

#include <boost/asio/connect.hpp>
#include <boost/asio/write.hpp>

#include "store/store.hpp"

namespace ttt::redis {

using boost::asio::ip::tcp;
using boost::system::error_code;

bool Reply::is_error() const { return arrived() && reply_->type == REDIS_REPLY_ERROR; }

std::string_view Reply::text() const {
  return arrived() && reply_->str != nullptr ? std::string_view(reply_->str, reply_->len) : std::string_view();
}

std::int64_t Reply::integer() const {
  if (arrived() && reply_->type == REDIS_REPLY_INTEGER) return reply_->integer;
  std::int64_t value = 0;
  const std::string_view digits = text();
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

std::size_t Reply::size() const { return arrived() ? reply_->elements : 0; }

Reply Reply::operator[](std::size_t index) const { return Reply(index < size() ? reply_->element[index] : nullptr); }

std::vector<std::string> Reply::texts() const {
  std::vector<std::string> all;
  all.reserve(size());
  for (std::size_t index = 0; index < size(); ++index) all.emplace_back((*this)[index].text());
  return all;
}

void Connection::FreeReader::operator()(redisReader* reader) const { redisReaderFree(reader); }

Connection::Connection(AsioLoop& loop, Events events)
    : loop_(loop),
      events_(std::move(events)),
      resolver_(loop.context()),
      socket_(loop.context()),
      reader_(redisReaderCreate()),
      watchdog_(loop.make_timer([this] { shared_from_this()->check_deadline(); })) {}

void Connection::open(const std::string& host, std::uint16_t port) {
  auto on_connect = [self = shared_from_this()](error_code error, const tcp::endpoint&) {
    if (!error) self->socket_.set_option(tcp::no_delay(true), error);
    if (error || self->closed_) return self->fail(error.message());
    self->read();
    self->write();
  };
  resolver_.async_resolve(host, std::to_string(port),
                          [self = shared_from_this(), on_connect](error_code error, const auto& endpoints) {
                            if (error || self->closed_) return self->fail(error.message());
                            boost::asio::async_connect(self->socket_, endpoints, on_connect);
                          });
}

void Connection::send(const std::vector<std::string>& words, Callback done) {
  std::vector<const char*> starts;
  std::vector<std::size_t> sizes;
  starts.reserve(words.size());
  sizes.reserve(words.size());
  for (const std::string& word : words) {
    starts.push_back(word.data());
    sizes.push_back(word.size());
  }
  char* command = nullptr;
  const auto size = redisFormatCommandArgv(&command, static_cast<int>(words.size()), starts.data(), sizes.data());
  if (size < 0) throw std::bad_alloc();
  unsent_.append(command, static_cast<std::size_t>(size));
  redisFreeCommand(command);

  pending_.push_back({std::move(done), loop_.now()});
  if (!std::exchange(watching_, true)) watchdog_->set(store_timeout);
  // Posted, so that all of this turn's commands share one write, and one sync in Redis.
  if (!std::exchange(writing_, true)) loop_.post([self = shared_from_this()] { self->write(); });
}

void Connection::write() {
  writing_ = !unsent_.empty() && !closed_;
  if (!writing_) return;
  sending_.swap(unsent_);
  unsent_.clear();
  boost::asio::async_write(socket_, boost::asio::buffer(sending_), [self = shared_from_this()](error_code error, auto) {
    if (error) return self->fail(error.message());
    self->write();
  });
}

void Connection::read() {
  socket_.async_read_some(boost::asio::buffer(input_), [self = shared_from_this()](error_code error, std::size_t size) {
    if (error) return self->fail(error == boost::asio::error::eof ? "connection closed" : error.message());
    self->dispatch(size);
    if (!self->closed_) self->read();
  });
}

void Connection::dispatch(std::size_t size) {
  heard_at_ = loop_.now();
  redisReaderFeed(reader_.get(), input_.data(), size);
  while (!closed_) {
    void* parsed = nullptr;
    if (redisReaderGetReply(reader_.get(), &parsed) != REDIS_OK) return fail("its answer is not Redis's protocol");
    if (parsed == nullptr) return;
    const std::unique_ptr<void, decltype(&freeReplyObject)> owner(parsed, &freeReplyObject);
    const Reply reply(static_cast<const redisReply*>(parsed));
    if (events_.on_message && reply[0].text() == "message") {
      events_.on_message(reply[1].text(), reply[2].text());
    } else if (pending_.empty()) {
      fail("unexpected answer: " + std::string(reply.text()));
    } else {
      const Callback done = std::move(pending_.front().done);
      pending_.pop_front();
      done(reply);
    }
  }
}

void Connection::check_deadline() {
  watching_ = !pending_.empty();
  if (!watching_) return;
  // A Redis that is working through a backlog has not failed.
  const auto left = std::chrono::ceil<Millis>(std::max(pending_.front().sent, heard_at_) + store_timeout - loop_.now());
  if (left <= Millis::zero()) return fail("no answer in " + std::to_string(store_timeout.count()) + " ms");
  watchdog_->set(left);
}

void Connection::fail(const std::string& cause) {
  if (!closed_) events_.on_failure(cause);
  close();
}

void Connection::close() {
  if (std::exchange(closed_, true)) return;
  error_code ignored;
  resolver_.cancel();
  socket_.close(ignored);
  watchdog_->cancel();
  loop_.post([pending = std::exchange(pending_, {})] {
    for (const Pending& command : pending) command.done(Reply());
  });
}

}  // namespace ttt::redis
