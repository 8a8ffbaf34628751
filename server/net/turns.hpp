#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <list>
#include <map>

#include "base/address.hpp"
#include "base/event_loop.hpp"

namespace ttt {

/// Shares the loop's time between addresses, so that one with a thousand connections waits behind itself.
///
/// This is deficit round robin. Addresses are visited in a circle, and each visit gives a little time to spend.
/// A task is charged the time that it took, and an address that has overspent is passed over until it has paid.
class Turns {
 public:
  using Duration = std::chrono::nanoseconds;

  /// The time that an address is given on each visit.
  static constexpr Duration share = std::chrono::microseconds(100);
  /// A longer task was probably interrupted by the operating system, which is not its address's doing.
  static constexpr Duration highest_charge = Millis(20);
  /// After this long, or this many tasks, sockets, timers and the store are served before turns go on.
  /// The count bounds the work that quick tasks leave on the loop for later.
  static constexpr Duration longest_run = Millis(1);
  static constexpr int most_tasks_in_a_run = 64;

  explicit Turns(EventLoop& loop) : loop_(loop) {}

  /// Runs `task` later, after the address's earlier tasks. A connection has at most one waiting, which bounds them.
  void add(const Address& address, std::function<void()> task);

  /// The addresses that have a task waiting, or time to pay back.
  [[nodiscard]] std::size_t size() const { return accounts_.size(); }

 private:
  struct Account {
    std::list<std::function<void()>> tasks;
    Duration balance = share;
  };
  using Accounts = std::map<Address, Account>;

  void run_soon();
  void run();
  /// Ends the visit to the first address in the circle.
  void move_on();

  EventLoop& loop_;
  Accounts accounts_;
  /// Every account, starting with the one that is being visited.
  std::deque<Accounts::iterator> circle_;
  bool is_run_posted_ = false;
};

}  // namespace ttt
