#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "room/error.hpp"

namespace ttt {

/// One member of a request, or of an object directly inside it.
struct Member {
  struct Null {};
  struct Object {};
  /// An array, a fraction or a huge number: nothing that any field takes.
  struct Other {};

  std::string name;
  /// `4.0` is read as the integer 4.
  std::variant<Null, bool, std::int64_t, std::string, Object, Other> value;
  /// The index of the member whose object this one is in.
  std::optional<std::size_t> parent;
};

/// Reads a JSON object as a list of members, in order and with repeats, which a tree would hide.
/// Gives `invalid_json`, or `invalid_request` if it is JSON but not an object.
[[nodiscard]] std::optional<Error> read_members(std::string_view text, std::vector<Member>& members);

/// `text` as a JSON string. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string json_string(std::string_view text);

}  // namespace ttt
