#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/roster.hpp"
#include "base/time.hpp"

namespace ttt {

/// A lane is an index of records by time, which is how rooms that nobody has open are found when they are due.
/// `deadline` holds the time of a room's next event. `unplayed` and `played` hold the time of its last activity,
/// not of its expiry, so that a changed lifetime applies to rooms that are already stored. The numbers are stored.
enum class Lane : std::uint8_t { none, deadline, unplayed, played };
inline constexpr std::array room_lanes{Lane::deadline, Lane::unplayed, Lane::played};

/// The lane that a record is listed in, and its time there.
struct Filing {
  Lane lane = Lane::none;
  Instant at;

  bool operator==(const Filing&) const = default;
};

/// A versioned value. The store does not look inside the body.
struct Record {
  /// 1 for the first write and one more for each after it; 0 for a key that holds nothing.
  std::uint64_t revision = 0;
  /// Empty in a write, or in the news of one, for a deletion.
  std::string body;
  Filing filing;

  [[nodiscard]] bool exists() const { return !body.empty(); }
  /// Filed records are rooms, and count towards the limit on them.
  [[nodiscard]] bool is_room() const { return exists() && filing.lane != Lane::none; }

  bool operator==(const Record&) const = default;
};

/// Stores `record` only if the key's revision is the one before it.
struct Write {
  std::string key;
  Record record;
};

/// Something to keep beside a record for as long as that record lives, such as a finished game.
struct HistoryEntry {
  std::string key;
  std::string body;
};

/// How many entries a key's history keeps. Older ones are dropped.
inline constexpr std::size_t history_limit = 200;

/// Writes to different keys, and entries for their histories, made together or not at all.
struct Commit {
  std::vector<Write> writes;
  /// An entry is dropped unless this commit `keeps` its key. Deleting a record deletes its history.
  std::vector<HistoryEntry> history{};
  /// Set after losing several races. If this commit loses too, a shared store reserves the next write
  /// for this node, so that a node nearer to the store cannot shut it out.
  bool claims_turn = false;

  /// Whether it writes a record at `key`, as opposed to deleting it or leaving it alone.
  [[nodiscard]] bool keeps(const std::string& key) const {
    return std::ranges::any_of(writes, [&](const Write& write) { return write.key == key && write.record.exists(); });
  }
};

/// Part of a listing of all rooms. It may be short, or even empty, and still have a `next`.
struct RoomPage {
  std::vector<Write> rooms;
  /// The cursor of the next page, which is safe in a URL. The last page has none.
  std::optional<std::string> next;
};

enum class CommitResult : std::uint8_t {
  committed,
  /// Nothing was written: load, and decide again.
  conflict,
  /// Nothing was written: it would add a room past the limit.
  full,
  /// It may or may not have been written.
  unavailable,
};

/// Why a store cannot be opened, in one line for the operator.
struct StoreError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Durable compare-and-swap over small records, and the clock and roster that go with it.
/// Every callback runs once, on the event loop, after its call has returned. A failure is reported within 3 s.
class Store {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;

    /// A watched key was written. Such news may be late or repeated, and may include one's own writes.
    virtual void on_record(const std::string& key, Record record) = 0;
    /// A node came or went.
    virtual void on_roster() = 0;
    /// The store is back. News may have been missed meanwhile.
    virtual void on_recovery() = 0;
  };

  /// Given nothing when the store is unavailable.
  using LoadCallback = std::function<void(std::optional<Record>)>;
  using CommitCallback = std::function<void(CommitResult)>;
  using KeysCallback = std::function<void(std::vector<std::string>)>;
  /// These two are also given nothing when the store is unavailable.
  using HistoryCallback = std::function<void(std::optional<std::vector<std::string>>)>;
  using PageCallback = std::function<void(std::optional<RoomPage>)>;

  virtual ~Store() = default;

  virtual void load(const std::string& key, LoadCallback done) = 0;
  virtual void commit(Commit commit, CommitCallback done) = 0;
  /// Up to `limit` keys filed in `lane` at or before `until`; none when unavailable.
  virtual void due(Lane lane, Instant until, std::size_t limit, KeysCallback done) = 0;
  /// The bodies in the history of `key`, oldest first.
  virtual void history(const std::string& key, HistoryCallback done) = 0;
  /// Up to `limit` rooms. An empty cursor starts, and any text is harmless. Following `next` visits every room
  /// that exists throughout, in no promised order, and on a shared store perhaps twice.
  virtual void list_rooms(const std::string& cursor, std::size_t limit, PageCallback done) = 0;

  /// Whether other nodes write here too, so that a cached record may be behind.
  [[nodiscard]] virtual bool is_shared() const { return false; }
  /// Asks for news of `key`. A `load` made afterwards misses nothing between the two.
  virtual void watch(const std::string& /*key*/) {}
  virtual void unwatch(const std::string& /*key*/) {}
  /// Finishes what has been asked and resigns from the roster.
  virtual void close(std::function<void()> done) = 0;

  [[nodiscard]] virtual bool is_ready() const = 0;
  /// Runs steadily between outages, whatever happens to the system clock.
  [[nodiscard]] virtual Instant now() const = 0;
  [[nodiscard]] virtual const Roster& roster() const = 0;
  [[nodiscard]] virtual std::size_t room_count() const = 0;
  /// The number of rooms at which a new one is refused as `full`.
  [[nodiscard]] virtual std::size_t room_limit() const = 0;

  void set_listener(Listener* listener) { listener_ = listener; }

 protected:
  [[nodiscard]] Listener* listener() const { return listener_; }

 private:
  Listener* listener_ = nullptr;
};

/// Leaves a second of the 3 s in which a failure must be reported.
inline constexpr Millis store_timeout{2'000};

}  // namespace ttt
