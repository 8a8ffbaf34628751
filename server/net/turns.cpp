#include "net/turns.hpp"

#include <algorithm>
#include <utility>

namespace ttt {

void Turns::add(const Address& address, std::function<void()> task) {
  const auto [account, is_new] = accounts_.try_emplace(address);
  if (is_new) circle_.push_back(account);
  account->second.tasks.push_back(std::move(task));
  run_soon();
}

void Turns::run_soon() {
  if (std::exchange(is_run_posted_, true)) return;
  loop_.post([this] {
    run();
    is_run_posted_ = false;
    if (!circle_.empty()) run_soon();
  });
}

void Turns::run() {
  SteadyTime now = loop_.now();
  const SteadyTime end = now + longest_run;
  for (int tasks_run = 0; !circle_.empty() && tasks_run < most_tasks_in_a_run && now < end;) {
    Account& account = circle_.front()->second;
    if (account.tasks.empty() || account.balance <= Duration::zero()) {
      move_on();
      continue;
    }
    const auto task = std::move(account.tasks.front());
    account.tasks.pop_front();
    task();
    ++tasks_run;
    const SteadyTime started = std::exchange(now, loop_.now());
    account.balance -= std::min<Duration>(now - started, highest_charge);
  }
}

void Turns::move_on() {
  const auto visited = circle_.front();
  circle_.pop_front();
  Account& account = visited->second;
  if (account.tasks.empty() && account.balance >= Duration::zero()) {
    accounts_.erase(visited);
  } else {
    account.balance += share;
    circle_.push_back(visited);
  }
}

}  // namespace ttt
