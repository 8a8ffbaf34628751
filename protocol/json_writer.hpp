#pragma once

#include <fmt/format.h>

#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <string_view>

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
  explicit JsonWriter(std::string& json) : json_(json) {}

  template <class... Parts>
  void operator()(const Parts&... parts) {
    (write(parts), ...);
  }

 private:
  template <std::size_t Size>
  void write(const char (&literal)[Size]) {  // NOLINT(modernize-avoid-c-arrays)
    json_.append(literal, Size - 1);
  }

  void write(Raw raw) { json_ += raw.json; }
  void write(Quoted quoted) { append_json_string(json_, quoted.text); }
  void write(bool value) { value ? write("true") : write("false"); }
  void write(Millis duration) { write(duration.count()); }
  void write(Cell cell) { json_ += static_cast<char>('0' + cell); }

  template <std::integral Number>
  void write(Number number) {
    const fmt::format_int digits(number);
    json_.append(digits.data(), digits.size());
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
    for (const Cell cell : all_cells) (*this)(board.game.at(cell), ",");
    close_list();
  }

  void write(OutcomeOf of) {
    const auto& outcome = of.game.outcome();
    if (!outcome) return write("null");
    (*this)(R"({"winner":)", outcome->winner, R"(,"reason":)", outcome->reason, R"(,"lines":[)");
    for (const CellSet line : all_lines) {
      if (outcome->winner && of.game.cells_of(*outcome->winner).includes(line)) (*this)(line, ",");
    }
    close_list();
    write("}");
  }

  template <class Cells>
  void write_list(const Cells& cells) {
    write("[");
    for (const Cell cell : cells) (*this)(cell, ",");
    close_list();
  }

  void close_list() {
    if (json_.back() == ',') json_.pop_back();
    write("]");
  }

  std::string& json_;
};

}  // namespace ttt
