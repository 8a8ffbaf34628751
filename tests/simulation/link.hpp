#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>

#include <nlohmann/json.hpp>

#include "hub/hub.hpp"

namespace ttt {

using Json = nlohmann::json;

/// A connection to a hub with no socket under it. Like a real one, it hands over a request at a time.
class Link final : public Peer {
 public:
  Link(EventLoop& loop, Hub& hub, std::function<void(const Json&)> listener, const Address& address = {})
      : on_message(std::move(listener)),
        hub_(&hub),
        session_(hub.connect(*this, address)),
        reader_(loop.make_timer([this] { read(); })) {}
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() override {
    if (hub_ != nullptr) Hub::disconnect(*session_);
  }

  void write(std::string request) {
    unread_.push_back(std::move(request));
    reader_->set({});
  }

  /// The hub's process has died.
  void sever() {
    hub_ = nullptr;
    session_->forget_peer();
  }

  [[nodiscard]] bool is_open() const { return hub_ != nullptr && !closed_for; }
  [[nodiscard]] bool leads_to(const Hub& hub) const { return hub_ == &hub; }

  std::function<void(const Json&)> on_message;
  std::optional<Disconnect> closed_for;

 private:
  void send(std::string_view head, std::string_view tail) override {
    if (is_open() && on_message) on_message(Json::parse(std::string(head).append(tail)));
  }

  void read_next() override {
    if (!std::exchange(being_served_, false)) throw std::logic_error("a request was finished twice");
    reader_->set({});
  }

  void close(Disconnect cause) override { closed_for = cause; }

  void read() {
    if (!is_open() || being_served_ || unread_.empty()) return;
    being_served_ = true;
    const std::string request = std::move(unread_.front());
    unread_.pop_front();
    hub_->receive(session_, request);
  }

  Hub* hub_;
  SessionPtr session_;
  std::unique_ptr<Timer> reader_;
  std::deque<std::string> unread_;
  bool being_served_ = false;
};

}  // namespace ttt
