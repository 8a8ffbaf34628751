#pragma once

#include <algorithm>
#include <array>
#include <list>
#include <optional>
#include <utility>

#include "hub/rooms/job.hpp"

namespace ttt {

/// A room's waiting jobs, in three lines that are served in turn: the host's, the guest's, and everyone
/// else's. However many connections one of them has, the others wait for one of its jobs at most.
/// A connection has one request under way at a time, so the limits on connections bound the lines.
class JobLines {
 public:
  /// `role` chooses the line.
  void add(Job job, Role role) { lines_[line_of(role)].push_back(std::move(job)); }

  [[nodiscard]] bool empty() const { return std::ranges::all_of(lines_, &std::list<Job>::empty); }

  /// The job whose turn it is. There must be one. It keeps its turn until `take`, whatever is added.
  [[nodiscard]] Job& next() {
    while (lines_[turn_].empty()) pass_turn();
    return lines_[turn_].front();
  }

  [[nodiscard]] Job take() {
    Job job = std::move(next());
    lines_[turn_].pop_front();
    pass_turn();
    return job;
  }

  /// When the oldest waiting request of those who hold `seat` reached the server.
  [[nodiscard]] SteadyTime oldest_from(Seat seat) const {
    SteadyTime oldest = SteadyTime::max();
    for (const Role role : {Role::host, Role::guest}) {
      for (const Job& job : lines_[line_of(role)]) {
        if (job.session && holds(job.role, seat)) oldest = std::min(oldest, job.session->request_arrived);
      }
    }
    return oldest;
  }

 private:
  [[nodiscard]] static std::size_t line_of(Role role) {
    if (role == Role::spectator) return 2;
    return role == Role::guest ? 1 : 0;
  }

  void pass_turn() { turn_ = (turn_ + 1) % lines_.size(); }

  std::array<std::list<Job>, 3> lines_;
  std::size_t turn_ = 0;
};

}  // namespace ttt
