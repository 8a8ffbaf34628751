#pragma once

#include <algorithm>
#include <concepts>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>

#include "room/room.hpp"

// Values as bytes. A layout is a function that passes each field to an archive, so the same few lines
// write a record with a Writer and read it with a Reader, and the two cannot disagree.
namespace ttt::archive {

/// Keeps every sum of times, and every version, far from overflow.
inline constexpr std::uint64_t max_count = std::uint64_t{1} << 53U;

/// The bytes do not fit the layout. Reading throws this, or another of protozero's exceptions.
struct Malformed : protozero::exception {};
/// They name a variant, a level or a field that only a later release has.
struct Unknown : protozero::exception {};

class Writer {
 public:
  explicit Writer(std::string& bytes) : bytes_(bytes) {}

  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

  /// Notes whether there is a value, and gives it so that the layout can go on to its fields.
  template <class Value>
  const Value* optional(const std::optional<Value>& value) {
    put(value.has_value());
    return value ? &*value : nullptr;
  }

  /// Notes how many items there are, so that the layout can go on to each.
  template <class Item>
  std::span<const Item> list(const std::vector<Item>& items, std::size_t /*most*/) {
    put(items.size());
    return items;
  }

 private:
  template <class Number>
    requires std::is_scalar_v<Number>
  void put(Number number) {
    protozero::add_varint_to_buffer(&bytes_, static_cast<std::uint64_t>(number));
  }

  void put(Millis duration) { put(duration.count()); }
  void put(Instant instant) { put(instant.time_since_epoch()); }
  void put(const TokenHash& hash) { bytes_.append(reinterpret_cast<const char*>(hash.data()), hash.size()); }
  void put(const LatestReaction& latest) { (*this)(latest.by, latest.reaction, latest.count); }

  void put(const std::string& text) {
    put(text.size());
    bytes_ += text;
  }

  /// Only the moves and the outcome are kept. The board is derived, so it cannot disagree with them.
  void put(const Game& game) {
    (*this)(game.variant(), game.moves().size());
    for (const Cell cell : game.moves()) put(cell);
    if (const Outcome* outcome = optional(game.outcome())) (*this)(outcome->reason, outcome->winner.value_or(Mark::x));
  }

  std::string& bytes_;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }

  template <class Value>
  Value* optional(std::optional<Value>& value) {
    return read<bool>() ? &value.emplace() : nullptr;
  }

  template <class Item>
  std::vector<Item>& list(std::vector<Item>& items, std::size_t most) {
    items.resize(number(most));
    return items;
  }

  /// What has not been read.
  [[nodiscard]] std::string_view rest() const { return {next_, end_}; }

 private:
  template <class Value>
  Value read() {
    Value value{};
    get(value);
    return value;
  }

  std::string_view take(std::size_t size) {
    if (size > rest().size()) throw Malformed();
    next_ += size;
    return {next_ - size, next_};
  }

  std::uint64_t number(std::uint64_t most) {
    const std::uint64_t value = protozero::decode_varint(&next_, end_);
    if (value > most) throw Malformed();
    return value;
  }

  template <std::unsigned_integral Number>
  void get(Number& value) {
    value = static_cast<Number>(number(std::numeric_limits<Number>::max()));
  }

  template <class Enum>
    requires std::is_enum_v<Enum>
  void get(Enum& value) {
    const auto index = read<std::uint64_t>();
    if (index >= names<Enum>.size()) throw Unknown();
    value = static_cast<Enum>(index);
  }

  void get(Millis& duration) { duration = Millis(number(max_count)); }
  void get(Instant& instant) { instant = Instant(read<Millis>()); }
  void get(TokenHash& hash) { std::ranges::copy(take(hash.size()), hash.begin()); }
  void get(std::string& text) { text = take(read<std::size_t>()); }
  void get(LatestReaction& latest) { (*this)(latest.by, latest.reaction, latest.count); }

  void get(Game& game) {
    game = Game(read<Variant>());
    for (auto moves = read<std::size_t>(); moves > 0; --moves) {
      const auto cell = read<Cell>();
      if (!game.legal().contains(cell)) throw Malformed();
      game = game.after(cell);
    }
    if (!read<bool>()) return;
    const auto reason = read<Reason>();
    const auto winner = read<Mark>();
    if (game.outcome()) return;
    if (reason != Reason::resignation && reason != Reason::timeout && reason != Reason::abandonment) throw Malformed();
    game = game.forfeited(other(winner), reason);
  }

  const char* next_;
  const char* end_;
};

}  // namespace ttt::archive
