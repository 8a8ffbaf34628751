#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "protocol/flat_json.hpp"
#include "protocol/text.hpp"

namespace ttt {

/// Typed, strict reading of one object's members. A member that is absent, null or wrong reads as
/// nothing, and the first fault is kept in `fault`, so callers need not check after every field.
class Fields {
 public:
  Fields(std::span<const Member> members, std::optional<Error>& fault, std::optional<std::size_t> parent = {})
      : members_(members), fault_(fault), parent_(parent) {}

  void refuse(std::string_view name, std::string_view problem) {
    if (fault_) return;
    std::string path = parent_ ? fmt::format("{}.{}", members_[*parent_].name, name) : std::string(name);
    fault_ = Error{ErrorCode::invalid_request, fmt::format("{} {}", path, problem), path};
  }

  void allow_only(std::initializer_list<std::string_view> known) {
    for (const Member& member : members_) {
      if (fault_ || member.parent != parent_ || std::ranges::count(known, member.name) > 0) continue;
      refuse(member.name, fmt::format("is not a field here; the fields are {}", fmt::join(known, ", ")));
    }
  }

  [[nodiscard]] const Member* find(std::string_view name) {
    const Member* found = nullptr;
    for (const Member& member : members_) {
      if (member.name != name || member.parent != parent_) continue;
      if (found != nullptr) {
        refuse(name, "is given more than once");
        return nullptr;
      }
      found = &member;
    }
    return found != nullptr && !std::holds_alternative<Member::Null>(found->value) ? found : nullptr;
  }

  template <class Value>
  [[nodiscard]] Value required(std::string_view name, const std::optional<Value>& value) {
    if (!value) refuse(name, "is required");
    return value.value_or(Value{});
  }

  [[nodiscard]] std::optional<bool> boolean(std::string_view name) {
    return typed<bool>(name, "must be true or false");
  }

  [[nodiscard]] std::optional<std::string> text(std::string_view name) {
    return typed<std::string>(name, "must be a string");
  }

  template <class Number>
  [[nodiscard]] std::optional<Number> whole(std::string_view name, std::int64_t least, std::int64_t most) {
    const Member* member = find(name);
    if (member == nullptr) return std::nullopt;
    const auto* number = std::get_if<std::int64_t>(&member->value);
    if (number != nullptr && *number >= least && *number <= most) return static_cast<Number>(*number);
    refuse(name, fmt::format("must be a whole number from {} to {}", least, most));
    return std::nullopt;
  }

  template <class Enum>
  [[nodiscard]] std::optional<Enum> choice(std::string_view name) {
    const Member* member = find(name);
    if (member == nullptr) return std::nullopt;
    const auto* word = std::get_if<std::string>(&member->value);
    const auto chosen = word != nullptr ? named<Enum>(trimmed(*word)) : std::nullopt;
    if (!chosen) refuse(name, fmt::format("must be one of {}", fmt::join(names<Enum>, ", ")));
    return chosen;
  }

  [[nodiscard]] std::optional<Fields> object(std::string_view name) {
    if (!typed<Member::Object>(name, "must be an object")) return std::nullopt;
    return Fields(members_, fault_, static_cast<std::size_t>(find(name) - members_.data()));
  }

 private:
  template <class Value>
  [[nodiscard]] std::optional<Value> typed(std::string_view name, std::string_view problem) {
    const Member* member = find(name);
    if (member == nullptr) return std::nullopt;
    if (const auto* value = std::get_if<Value>(&member->value)) return *value;
    refuse(name, problem);
    return std::nullopt;
  }

  std::span<const Member> members_;
  std::optional<Error>& fault_;
  std::optional<std::size_t> parent_;
};

}  // namespace ttt
