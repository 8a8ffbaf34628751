#include "app/search_threads.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <thread>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

namespace ttt {
namespace {

constexpr double most_search_threads = 8;

#ifdef __linux__
unsigned allowed_cpus() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return std::thread::hardware_concurrency();
  return static_cast<unsigned>(CPU_COUNT(&allowed));
}

/// Linux keeps a nice value for each thread. At 10 a search gets a tenth of a CPU that it shares with
/// a busy loop, so bots slow down but do not stop.
void lower_this_threads_priority() { setpriority(PRIO_PROCESS, 0, 10); }
#else
unsigned allowed_cpus() { return std::thread::hardware_concurrency(); }
void lower_this_threads_priority() { setpriority(PRIO_DARWIN_THREAD, 0, PRIO_DARWIN_BG); }
#endif

/// With no limit, version 2 of control groups has "max" for the quota, and version 1 has -1.
std::optional<double> quota_of_group(const std::filesystem::path& group) {
  double quota = 0;
  double period = 0;
  if (std::ifstream both(group / "cpu.max"); both) {
    both >> quota >> period;
  } else {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

class SearchThreads final : public Workers {
 public:
  SearchThreads(EventLoop& loop, std::size_t count) : loop_(loop), count_(count), pool_(count) {}

  [[nodiscard]] std::size_t count() const override { return count_; }

  void run(std::function<void()> work, std::function<void()> done) override {
    boost::asio::post(pool_, [&loop = loop_, work = std::move(work), done = std::move(done)]() mutable {
      lower_this_threads_priority();
      work();
      loop.post(std::move(done));
    });
  }

 private:
  EventLoop& loop_;
  std::size_t count_;
  boost::asio::thread_pool pool_;
};

}  // namespace

std::optional<double> cpu_quota(const std::filesystem::path& root) {
  std::optional<double> least;
  std::ifstream memberships(root / "proc/self/cgroup");
  // Each line is "number:controllers:/group", and the controllers name its folder under /sys/fs/cgroup.
  for (std::string number, controllers, path; std::getline(memberships, number, ':') &&
                                              std::getline(memberships, controllers, ':') &&
                                              std::getline(memberships, path);) {
    // A group is also bound by the limits of those above it.
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      const auto quota = quota_of_group(root / "sys/fs/cgroup" / controllers / group);
      if (quota && (!least || *quota < *least)) least = quota;
      if (group.empty()) break;
    }
  }
  return least;
}

std::size_t search_thread_count() {
  const double cpus = std::min<double>(allowed_cpus(), cpu_quota().value_or(most_search_threads));
  return static_cast<std::size_t>(std::clamp(cpus, 1.0, most_search_threads));
}

std::unique_ptr<Workers> start_search_threads(EventLoop& loop, std::size_t count) {
  return std::make_unique<SearchThreads>(loop, count);
}

}  // namespace ttt
