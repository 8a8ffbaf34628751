#pragma once

#include <functional>
#include <optional>
#include <string>

#include <nlohmann/json.hpp>

#include "base/names.hpp"

// The parts that several answers share, as nlohmann/json values.
namespace ttt {

/// Members keep the order in which they are written, which is the order that the docs show.
using JsonValue = nlohmann::ordered_json;

/// Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] inline std::string text_of(const JsonValue& value) {
  return value.dump(-1, ' ', false, JsonValue::error_handler_t::replace);
}

template <class Enum>
[[nodiscard]] JsonValue name_or_null(const std::optional<Enum>& value) {
  return value ? JsonValue(name_of(*value)) : JsonValue();
}

template <class Items, class Describe = std::identity>
[[nodiscard]] JsonValue json_list(const Items& items, Describe describe = {}) {
  JsonValue::array_t list;
  list.reserve(items.size());
  for (const auto& item : items) list.emplace_back(describe(item));
  return list;
}

}  // namespace ttt
