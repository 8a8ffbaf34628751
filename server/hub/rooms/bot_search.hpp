#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "hub/searches/search_queue.hpp"
#include "room/settle.hpp"

namespace ttt {

/// Keeps one search going for as long as a room's bot needs it, and cancels it as soon as it does not.
class BotSearch {
 public:
  /// `play` is given the move that was found. `finish` must follow, once that has been played or refused.
  BotSearch(SearchQueue& queue, std::function<void(const Play&)> play) : queue_(queue), play_(std::move(play)) {}

  /// Searches are made for someone, in whose turn they are queued. With nobody, none is made.
  void charge_to(const std::optional<Address>& address) { payer_ = address; }

  /// Starts or cancels a search, to suit `room`. Null means that none is wanted from this node.
  void follow(const Room* room) {
    const auto wanted = room != nullptr && payer_ ? turn_to_search(*room) : std::nullopt;
    if (wanted == turn_) return;
    finish();
    if (!wanted) return;
    ticket_ = queue_.choose_move(*payer_, room->game, wanted->level, wanted->seed,
                                 [this, guards = wanted->guards](Cell cell) { play_({Move{cell}, guards}); });
    if (ticket_) turn_ = wanted;
  }

  void finish() {
    ticket_.reset();
    turn_.reset();
  }

  [[nodiscard]] bool is_under_way() const { return turn_.has_value(); }

 private:
  SearchQueue& queue_;
  std::function<void(const Play&)> play_;
  std::optional<Address> payer_;
  std::optional<BotTurn> turn_;
  std::unique_ptr<SearchQueue::Ticket> ticket_;
};

}  // namespace ttt
