#include "simulation/faulty_store.hpp"

namespace ttt {
namespace {

using namespace std::chrono_literals;

constexpr Millis lease = 5s;

Millis delay(Engine& engine) {
  if (!engine.faulty) return 1ms;
  return engine.dice.up_to(engine.dice.one_in(20) ? 400ms : 15ms);
}

bool mishap(Engine& engine) { return engine.faulty && engine.dice.one_in(40); }

}  // namespace

void Engine::begin_outage() {
  down = true;
  for (FaultyStore* node : nodes) node->later([node] { node->ready_ = !node->engine_.down; });
}

void Engine::end_outage() {
  down = false;
  roster.up_since = loop.instant();
  for (FaultyStore* node : nodes) {
    node->later([node] {
      node->ready_ = !node->engine_.down;
      node->roster_.up_since = node->engine_.roster.up_since;
      node->listener()->on_recovery();
    });
  }
}

void Engine::announce_roster() {
  for (FaultyStore* node : nodes) node->later([node] { node->read_roster(); });
}

FaultyStore::FaultyStore(Engine& engine) : engine_(engine), ready_(!engine.down) {
  if (!engine.shared) engine.roster = {.newest = engine.roster.newest, .up_since = now()};
  engine.roster.alive.push_back(++engine.roster.newest);
  engine.announce_roster();
  engine.nodes.push_back(this);
  roster_ = engine.roster;
  roster_.self = engine.roster.newest;
}

FaultyStore::~FaultyStore() {
  std::erase(engine_.nodes, this);
  engine_.loop.after(lease, [&engine = engine_, node = roster_.self] {
    std::erase(engine.roster.alive, node);
    engine.announce_roster();
  });
}

template <class Answer>
void FaultyStore::call(const std::function<Answer()>& at_engine, const Answer& failure,
                       const std::function<void(Answer)>& done) {
  engine_.loop.after(delay(engine_), [=, &engine = engine_, alive = std::weak_ptr(alive_)] {
    Answer answer = engine.down || mishap(engine) ? failure : at_engine();
    if (mishap(engine)) answer = failure;
    engine.loop.after(delay(engine), [=] {
      if (!alive.expired()) done(answer);
    });
  });
}

void FaultyStore::load(const std::string& key, LoadCallback done) {
  call<std::optional<Record>>([&table = engine_.table, key] { return table.get(key); }, std::nullopt, done);
}

void FaultyStore::due(Lane lane, Instant until, std::size_t limit, KeysCallback done) {
  call<std::vector<std::string>>([=, &table = engine_.table] { return table.due(lane, until, limit); }, {}, done);
}

void FaultyStore::history(const std::string& key, HistoryCallback done) {
  call<std::optional<std::vector<std::string>>>([&table = engine_.table, key] { return table.history(key); }, {}, done);
}

void FaultyStore::list_rooms(const std::string& cursor, std::size_t limit, PageCallback done) {
  call<std::optional<RoomPage>>([=, &table = engine_.table] { return table.list_rooms(cursor, limit); }, {}, done);
}

void FaultyStore::commit(Commit commit, CommitCallback done) {
  const auto apply = [&engine = engine_, commit = std::move(commit), decided_on = roster_] {
    const bool fenced = decided_on.up_since != engine.roster.up_since || engine.roster.is_dead(decided_on.self);
    if (fenced || mishap(engine)) return CommitResult::conflict;
    const CommitResult result = engine.table.apply(commit);
    if (result != CommitResult::committed) return result;
    engine.on_write(commit.writes.front());
    for (FaultyStore* node : engine.nodes) node->hear(commit.writes.front());
    return result;
  };
  call<CommitResult>(apply, CommitResult::unavailable, done);
}

void FaultyStore::hear(const Write& write) {
  if (!engine_.shared || !watched_.contains(write.key)) return;
  // News is lost only with the connection that carries it, and the node notices that.
  if (mishap(engine_)) return later([this] { listener()->on_recovery(); });
  later([this, write] { listener()->on_record(write.key, write.record); });
}

void FaultyStore::read_roster() {
  const NodeId self = roster_.self;
  roster_ = engine_.roster;
  roster_.self = self;
  listener()->on_roster();
}

void FaultyStore::later(std::function<void()> action) {
  engine_.loop.after(delay(engine_), [action = std::move(action), alive = std::weak_ptr(alive_)] {
    if (!alive.expired()) action();
  });
}

}  // namespace ttt
