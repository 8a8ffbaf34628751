#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/byte_writer.hpp"
#include "base/time.hpp"
#include "game/game.hpp"
#include "protocol/flat_json.hpp"

namespace ttt {

/// Text that may need escaping.
struct Quoted {
  std::string_view text;
};
/// Text that is JSON already.
struct Raw {
  std::string_view json;
};
struct BoardOf {
  const Game& game;
};
struct OutcomeOf {
  const Game& game;
};

/// Appends JSON without building a tree, which would cost more than all the rest of a move.
/// Literals are written as they are; every other type is written as its JSON value.
class JsonWriter {
 public:
  /// Replaces the text in `json`, which is whole once the writer is gone.
  JsonWriter(std::string& json, std::size_t expected) : json_(json.erase(), expected) {}

  template <class... Parts>
  void operator()(const Parts&... parts) {
    (write(parts), ...);
  }

 private:
  template <std::size_t Size>
  void write(const char (&literal)[Size]) {  // NOLINT(modernize-avoid-c-arrays)
    json_.put({literal, Size - 1});
  }

  void write(Raw raw) { json_.put(raw.json); }
  void write(bool value) { value ? write("true") : write("false"); }
  void write(Millis duration) { write(duration.count()); }
  void write(Cell cell) { write(unsigned{cell}); }

  void write(Quoted quoted) {
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    if (!std::ranges::all_of(quoted.text, is_plain)) return json_.put(json_string(quoted.text));
    (*this)("\"", Raw{quoted.text}, "\"");
  }

  template <std::integral Number>
  void write(Number number) {
    const fmt::format_int digits(number);
    json_.put({digits.data(), digits.size()});
  }

  template <class Enum>
    requires std::is_enum_v<Enum>
  void write(Enum value) {
    (*this)("\"", Raw{name_of(value)}, "\"");
  }

  template <class Value>
  void write(const std::optional<Value>& value) {
    value ? write(*value) : write("null");
  }

  void write(CellSet cells) { write_list(cells); }
  void write(std::span<const Cell> cells) { write_list(cells); }

  void write(BoardOf board) {
    write("[");
    bool first = true;
    for (const Cell cell : CellSet::first(board.game.cell_count())) write_item(board.game.at(cell), first);
    write("]");
  }

  void write(OutcomeOf of) {
    const auto& outcome = of.game.outcome();
    if (!outcome) return write("null");
    (*this)(R"({"winner":)", outcome->winner, R"(,"reason":)", outcome->reason, R"(,"lines":[)");
    bool first = true;
    for (const CellSet line : of.game.winning_lines()) write_item(line, first);
    write("]}");
  }

  template <class Cells>
  void write_list(const Cells& cells) {
    write("[");
    bool first = true;
    for (const Cell cell : cells) write_item(cell, first);
    write("]");
  }

  template <class Item>
  void write_item(Item item, bool& first) {
    if (!std::exchange(first, false)) write(",");
    write(item);
  }

  ByteWriter json_;
};

}  // namespace ttt
