#include "record/room_record.hpp"

#include <sodium.h>

#include <limits>

#include "base/byte_writer.hpp"
#include "room/settle.hpp"

namespace ttt {
namespace {

constexpr std::uint8_t record_format = 1;
constexpr std::size_t usual_size = 192;
constexpr std::size_t checksum_size = crypto_shorthash_siphash24_BYTES;
/// Keeps every sum of times, and every version, far from overflow.
constexpr std::uint64_t max_count = std::uint64_t{1} << 53U;

/// The layout, written once for both directions. Numbers are varints.
template <class Archive, class PlayerRef>
void lay_out_player(Archive& archive, PlayerRef& player) {
  archive(player.name, player.token, player.away_since, player.wins, player.wants_new_game);
  for (auto& node : player.presence.nodes) archive(node);
  if (auto* bot = archive.optional(player.bot)) archive(bot->level, bot->seed, bot->varies);
}

template <class Archive, class RoomRef>
void lay_out(Archive& archive, RoomRef& room) {
  archive(room.kind, room.version, room.game_number, room.draws, room.game);
  archive(room.host_mark, room.played, room.active_at, room.up_since);
  lay_out_player(archive, room.host);
  if (auto* guest = archive.optional(room.guest)) lay_out_player(archive, *guest);
  if (auto* clock = archive.optional(room.clock)) {
    archive(clock->control.initial, clock->control.increment, clock->banked[0], clock->banked[1], clock->turn_began);
    if (auto* running = archive.optional(clock->running)) archive(*running);
  }
}

class Writer {
 public:
  explicit Writer(std::string& bytes) : bytes_(bytes, usual_size) {}

  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

  template <class Value>
  const Value* optional(const std::optional<Value>& value) {
    put(value.has_value());
    return value ? &*value : nullptr;
  }

 private:
  template <class Number>
    requires std::is_scalar_v<Number>
  void put(Number number) {
    auto rest = static_cast<std::uint64_t>(number);
    for (; rest >= 0x80; rest >>= 7U) bytes_.put(static_cast<char>(rest | 0x80U));
    bytes_.put(static_cast<char>(rest));
  }

  void put(Millis duration) { put(duration.count()); }
  void put(Instant instant) { put(instant.time_since_epoch()); }
  void put(const TokenHash& hash) { bytes_.put({reinterpret_cast<const char*>(hash.data()), hash.size()}); }

  void put(const std::string& text) {
    put(text.size());
    bytes_.put(text);
  }

  /// Only the moves, and the outcome: the board is derived, so it cannot disagree with them.
  void put(const Game& game) {
    (*this)(game.variant(), game.moves().size());
    for (const Cell cell : game.moves()) put(cell);
    if (const Outcome* outcome = optional(game.outcome())) (*this)(outcome->reason, outcome->winner.value_or(Mark::x));
  }

  ByteWriter bytes_;
};

/// After any fault it reads zeros, so nothing need be checked until the end.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }

  template <class Value>
  Value* optional(std::optional<Value>& value) {
    return read<bool>() ? &value.emplace() : nullptr;
  }

  template <class Value>
  Value read() {
    Value value{};
    get(value);
    return value;
  }

  [[nodiscard]] bool read_whole() const { return sound_ && rest_.empty(); }

 private:
  std::string_view take(std::size_t size) {
    sound_ = sound_ && size <= rest_.size();
    const std::string_view taken = rest_.substr(0, sound_ ? size : 0);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::uint64_t number(std::uint64_t most) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::string_view next = take(1);
      if (next.empty()) break;
      const auto byte = static_cast<std::uint8_t>(next.front());
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80 && value <= most) return value;
      if (byte < 0x80) break;
    }
    sound_ = false;
    return 0;
  }

  template <std::unsigned_integral Number>
  void get(Number& value) {
    value = static_cast<Number>(number(std::numeric_limits<Number>::max()));
  }

  template <class Enum>
    requires std::is_enum_v<Enum>
  void get(Enum& value) {
    value = static_cast<Enum>(number(names<Enum>.size() - 1));
  }

  void get(Millis& duration) { duration = Millis(number(max_count)); }
  void get(Instant& instant) { instant = Instant(read<Millis>()); }
  void get(TokenHash& hash) { std::ranges::copy(take(hash.size()), hash.begin()); }
  void get(std::string& text) { text = take(read<std::uint8_t>()); }

  void get(Game& game) {
    game = Game(read<Variant>());
    for (auto moves = number(Game::max_moves); moves > 0; --moves) {
      const auto cell = read<Cell>();
      sound_ = sound_ && game.legal().contains(cell);
      if (sound_) game = game.after(cell);
    }
    if (!read<bool>()) return;
    const auto reason = read<Reason>();
    const auto winner = read<Mark>();
    if (game.outcome()) return;
    sound_ = sound_ && (reason == Reason::resignation || reason == Reason::timeout || reason == Reason::abandonment);
    game = game.forfeited(other(winner), reason);
  }

  std::string_view rest_;
  bool sound_ = true;
};

std::string checksum(std::string_view payload) {
  constexpr std::array<unsigned char, crypto_shorthash_siphash24_KEYBYTES> no_key{};
  std::string sum(checksum_size, '\0');
  crypto_shorthash_siphash24(reinterpret_cast<unsigned char*>(sum.data()),
                             reinterpret_cast<const unsigned char*>(payload.data()), payload.size(), no_key.data());
  return sum;
}

/// What room logic takes for granted.
bool is_consistent(const Room& room) {
  if (room.version > max_count || room.host.bot) return false;
  if ((room.kind == RoomKind::bot) != (room.guest && room.guest->bot)) return false;
  if (!room.guest && (room.kind == RoomKind::self || room.game != Game(room.game.variant()))) return false;
  if (!room.clock || !room.clock->running) return true;
  return room.status() == Status::playing && room.clock->running == room.game.turn();
}

}  // namespace

std::string sealed(std::string payload) {
  payload += checksum(payload);
  return payload;
}

std::string encode_room(const Room& room) {
  std::string payload;
  {
    Writer writer(payload);
    writer(record_format);
    lay_out(writer, room);
  }
  return sealed(std::move(payload));
}

std::optional<Room> decode_room(std::string_view body) {
  if (body.size() < checksum_size) return std::nullopt;
  const std::string_view payload = body.substr(0, body.size() - checksum_size);
  if (!body.ends_with(checksum(payload))) return std::nullopt;
  Reader reader(payload);
  if (reader.read<std::uint8_t>() != record_format) return std::nullopt;
  Room room;
  lay_out(reader, room);
  if (!reader.read_whole() || !is_consistent(room)) return std::nullopt;
  return room;
}

Filing filing_of(const Room& room, const RoomPolicy& policy) {
  const auto deadline = deadline_of(room);
  if (deadline && *deadline < room.active_at + policy.lifetime(room.played)) return {Lane::deadline, *deadline};
  // Whole seconds spare the index most of a quick game's updates.
  return {room.played ? Lane::played : Lane::unplayed, std::chrono::ceil<std::chrono::seconds>(room.active_at)};
}

}  // namespace ttt
