#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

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
template <class Items>
struct ListOf {
  const Items& items;
};
template <class Items>
ListOf(const Items&) -> ListOf<Items>;

/// Appends JSON to a string. Only the `state` is written this way, because building a tree for it would
/// cost more than all the rest of a move. Literals go in as they are, and other types as their JSON values.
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
  void write(bool value) { value ? write("true") : write("false"); }
  void write(Millis duration) { write(duration.count()); }
  void write(const CellSet& cells) { write(ListOf{cells}); }

  void write(Quoted quoted) {
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    if (!std::ranges::all_of(quoted.text, is_plain)) return write(Raw{json_string(quoted.text)});
    (*this)("\"", Raw{quoted.text}, "\"");
  }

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

  template <class Items>
  void write(ListOf<Items> list) {
    json_ += '[';
    bool first = true;
    for (const auto& item : list.items) {
      if (!std::exchange(first, false)) json_ += ',';
      write(item);
    }
    json_ += ']';
  }

  std::string& json_;
};

}  // namespace ttt
