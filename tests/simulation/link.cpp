#include "simulation/link.hpp"

namespace ttt {

Link::Link(Node& node, std::function<void(const Json&)> listener, const Address& address)
    : on_message(std::move(listener)),
      node_(&node),
      session_(node.hub.connect(*this, address)),
      reader_(node.process.make_timer([this] { read(); })) {}

void Link::write(std::string request) {
  if (!is_open()) return;
  unread_.push_back(std::move(request));
  reader_->set({});
}

void Link::write_ahead(std::string request) {
  held_since_ = node_->process.now();
  write(std::move(request));
}

void Link::hang_up() {
  if (std::exchange(node_, nullptr) != nullptr) Hub::disconnect(*session_);
}

void Link::sever() {
  node_ = nullptr;
  session_->forget_peer();
}

void Link::set_backed_up(bool backed_up) {
  backed_up_ = backed_up;
  if (!backed_up && is_open()) reader_->set({});
}

void Link::set_held(bool held) {
  held_ = held;
  if (!held && is_open()) reader_->set({});
}

void Link::send(std::string_view message) {
  if (is_open() && on_message) on_message(Json::parse(message));
}

void Link::read_next() {
  if (!std::exchange(being_served_, false)) throw std::logic_error("a request was finished twice");
  reader_->set({});
}

void Link::close(Disconnect cause) {
  if (!closed_for) closed_for = cause;
  reader_->set({});
}

void Link::read() {
  if (closed_for) return hang_up();
  if (!is_open() || backed_up_) return;
  Hub::caught_up(*session_);
  if (being_served_ || unread_.empty()) return;
  const SteadyTime arrived = held_since_.value_or(node_->process.now());
  held_since_ = held_ ? std::optional(arrived) : std::nullopt;
  if (held_) return;

  being_served_ = true;
  const std::string request = std::move(unread_.front());
  unread_.pop_front();
  if (on_handed_over) on_handed_over(request);
  node_->hub.receive(session_, request, arrived);
}

}  // namespace ttt
