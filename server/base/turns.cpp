#include "base/turns.hpp"

#include <algorithm>
#include <utility>

#include "base/event_loop.hpp"

namespace ttt {

void Turns::add(const Address& address, Task task) { account_of(address).tasks.push_back(std::move(task)); }

void Turns::follow_up(Task task) {
  is_in_turn_ ? follow_ups_.push_back(std::move(task)) : go_on_later(std::move(task));
}

void Turns::go_on_later(Task task) {
  loop_.post([this, payer = payer_, task = std::move(task)] {
    begin_turn(payer, now());
    task();
    end_turn();
  });
}

void Turns::charge_to(const Address& address) {
  if (!is_in_turn_ || payer_ == address) return;
  if (payer_) charge_payer();
  payer_ = address;
}

SteadyTime Turns::now() const { return loop_.now(); }

Turns::Account& Turns::account_of(const Address& address) {
  const auto [account, is_new] = accounts_.try_emplace(address);
  if (is_new) circle_.push_back(account);
  run_soon();
  return account->second;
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
  charged_until_ = now();
  const SteadyTime end = charged_until_ + longest_run;
  for (int turns = 0; !circle_.empty() && turns < most_turns_in_a_run && charged_until_ < end;) {
    auto& [address, account] = *circle_.front();
    if (account.tasks.empty() || account.balance <= Duration::zero()) {
      move_on();
      continue;
    }
    const Task task = std::move(account.tasks.front());
    account.tasks.pop_front();
    begin_turn(address, charged_until_);
    task();
    end_turn();
    ++turns;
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

void Turns::begin_turn(const std::optional<Address>& payer, SteadyTime time) {
  is_in_turn_ = true;
  payer_ = payer;
  charged_until_ = time;
}

void Turns::end_turn() {
  for (int count = 0; !follow_ups_.empty(); ++count) {
    Task task = std::move(follow_ups_.front());
    follow_ups_.pop_front();
    count < most_follow_ups ? task() : go_on_later(std::move(task));
  }
  if (payer_) charge_payer();
  payer_.reset();
  is_in_turn_ = false;
}

void Turns::charge_payer() {
  const SteadyTime started = std::exchange(charged_until_, now());
  account_of(payer_.value()).balance -= std::min<Duration>(charged_until_ - started, highest_charge);
}

}  // namespace ttt
