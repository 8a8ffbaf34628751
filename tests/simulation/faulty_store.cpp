#include "simulation/faulty_store.hpp"

namespace ttt {
namespace {

using namespace std::chrono_literals;

constexpr Millis lease = 5s;

Millis delay(Backend& backend) {
  if (!backend.faulty) return backend.latency;
  return backend.dice.up_to(backend.dice.one_in(20) ? 400ms : 15ms);
}

bool mishap(Backend& backend) { return backend.faulty && backend.dice.one_in(40); }

}  // namespace

void Backend::begin_outage() {
  down = true;
  for (FaultyStore* node : nodes) node->later([node] { node->ready_ = !node->backend_.down; });
}

void Backend::end_outage() {
  down = false;
  roster.up_since = loop.instant();
  for (FaultyStore* node : nodes) {
    node->later([node] {
      node->ready_ = !node->backend_.down;
      node->roster_.up_since = node->backend_.roster.up_since;
      node->announce_recovery();
    });
  }
}

void Backend::announce_roster() {
  for (FaultyStore* node : nodes) node->later([node] { node->read_roster(); });
}

FaultyStore::FaultyStore(Backend& backend, Process& process)
    : backend_(backend), process_(process), ready_(!backend.down) {
  if (!backend.shared) {
    backend.roster = {.newest = backend.roster.newest, .up_since = backend.loop.instant()};
    pauses_.emplace(process, [this] { announce_recovery(); });
  }
  backend.roster.alive.push_back(++backend.roster.newest);
  backend.announce_roster();
  backend.nodes.push_back(this);
  roster_ = backend.roster;
  roster_.self = backend.roster.newest;
}

FaultyStore::~FaultyStore() {
  std::erase(backend_.nodes, this);
  backend_.loop.after(lease, [&backend = backend_, node = roster_.self] {
    std::erase(backend.roster.alive, node);
    backend.announce_roster();
  });
}

Instant FaultyStore::now() const {
  if (pauses_) {
    pauses_->now();
    const Instant running_since(std::chrono::floor<Millis>(pauses_->running_since().time_since_epoch()));
    if (running_since > backend_.roster.up_since) roster_.up_since = backend_.roster.up_since = running_since;
  }
  return backend_.loop.instant();
}

template <class Answer>
void FaultyStore::call(const std::function<Answer()>& at_backend, const Answer& failure,
                       const std::function<void(Answer)>& done) {
  const auto answer = std::make_shared<Answer>(failure);
  const auto deliver = process_.guard([answer, done] { done(std::move(*answer)); });
  backend_.loop.after(delay(backend_), [=, &backend = backend_] {
    if (!backend.down && !mishap(backend)) *answer = at_backend();
    if (mishap(backend)) *answer = failure;
    backend.loop.after(delay(backend), deliver);
  });
}

void FaultyStore::load(const std::string& key, LoadCallback done) {
  call<std::optional<Record>>([&table = backend_.table, key] { return table.get(key); }, std::nullopt, done);
}

void FaultyStore::due(Lane lane, Instant until, std::size_t limit, KeysCallback done) {
  call<std::vector<std::string>>([=, &table = backend_.table] { return table.due(lane, until, limit); }, {}, done);
}

void FaultyStore::history(const std::string& key, std::size_t skipped, HistoryCallback done) {
  call<std::optional<std::vector<std::string>>>([=, &table = backend_.table] { return table.history(key, skipped); },
                                                {}, done);
}

void FaultyStore::list_rooms(const std::string& cursor, std::size_t limit, PageCallback done) {
  call<std::optional<RoomPage>>([=, &table = backend_.table] { return table.list_rooms(cursor, limit); }, {}, done);
}

void FaultyStore::commit(Commit commit, CommitCallback done) {
  const auto apply = [&backend = backend_, commit = std::move(commit), decided_on = roster_] {
    const bool fenced = decided_on.up_since != backend.roster.up_since || backend.roster.is_dead(decided_on.self);
    if (fenced || mishap(backend)) return CommitResult::conflict;
    const CommitResult result = backend.table.apply(commit);
    if (result != CommitResult::committed) return result;
    backend.on_commit(commit);
    for (FaultyStore* node : backend.nodes) {
      for (const Write& write : commit.writes) node->hear(write);
    }
    return result;
  };
  call<CommitResult>(apply, CommitResult::unavailable, done);
}

void FaultyStore::hear(const Write& write) {
  if (!backend_.shared || !watched_.contains(write.key)) return;
  // News is lost only with the connection that carries it, and the node notices that.
  if (mishap(backend_)) return later([this] { announce_recovery(); });
  later([this, write] { announce_record(write.key, write.record); });
}

void FaultyStore::read_roster() {
  const NodeId self = roster_.self;
  roster_ = backend_.roster;
  roster_.self = self;
  announce_roster();
}

void FaultyStore::later(std::function<void()> action) { process_.after(delay(backend_), std::move(action)); }

}  // namespace ttt
