#include "protocol/flat_json.hpp"

#include <cmath>
#include <utility>

#include <nlohmann/json.hpp>

namespace ttt {
namespace {

using Json = nlohmann::json;

constexpr int max_depth = 8;
constexpr double beyond_any_field = 1e18;

/// Receives nlohmann's SAX events.
class Collector {
 public:
  explicit Collector(std::vector<Member>& members) : members_(members) {}

  bool null() { return set(Member::Null{}); }
  bool boolean(bool value) { return set(value); }
  bool number_integer(std::int64_t value) { return set(value); }
  bool string(std::string& value) { return set(std::move(value)); }
  bool binary(const Json::binary_t& /*value*/) { return set(Member::Other{}); }

  bool number_unsigned(std::uint64_t value) {
    return std::in_range<std::int64_t>(value) ? set(static_cast<std::int64_t>(value)) : set(Member::Other{});
  }

  bool number_float(double value, const std::string& /*text*/) {
    const bool is_whole = std::abs(value) < beyond_any_field && std::trunc(value) == value;
    return is_whole ? set(static_cast<std::int64_t>(value)) : set(Member::Other{});
  }

  bool key(std::string& name) {
    if (depth_ != listed_depth_) return true;
    members_.push_back({std::move(name), Member::Null{}, depth_ == 2 ? std::optional(parent_) : std::nullopt});
    return true;
  }

  bool start_object(std::size_t /*size*/) {
    set(Member::Object{});
    if (depth_ == 0) is_object = true;
    if (depth_ == listed_depth_ && depth_ < 2) {
      parent_ = members_.size() - 1;
      ++listed_depth_;
    }
    return descend();
  }

  bool end_object() {
    if (depth_-- == listed_depth_) --listed_depth_;
    return true;
  }

  bool start_array(std::size_t /*size*/) { return set(Member::Other{}) && descend(); }

  bool end_array() {
    --depth_;
    return true;
  }

  /// The library's own message quotes raw bytes, so it is never passed on.
  bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& error) {
    constexpr int number_overflow = 406;
    problem = (error.id == number_overflow ? "a number is too large, at byte " : "not valid JSON, at byte ") +
              std::to_string(position);
    return false;
  }

  bool is_object = false;
  std::string problem;

 private:
  template <class Value>
  bool set(Value value) {
    if (depth_ > 0 && depth_ == listed_depth_) members_.back().value = std::move(value);
    return true;
  }

  /// Reading goes on, so that the refusal can carry the request's id.
  bool descend() {
    if (++depth_ > max_depth && problem.empty())
      problem = "JSON may be nested " + std::to_string(max_depth) + " deep at most";
    return true;
  }

  std::vector<Member>& members_;
  int depth_ = 0;
  /// The depth of the innermost open object whose members are listed.
  int listed_depth_ = 0;
  std::size_t parent_ = 0;
};

}  // namespace

std::optional<Error> read_members(std::string_view text, std::vector<Member>& members) {
  // The library would take a NUL for the end of the input.
  if (text.find('\0') != std::string_view::npos) return Error{ErrorCode::invalid_json, "not valid JSON: a NUL byte"};
  Collector collector(members);
  if (!Json::sax_parse(text.begin(), text.end(), &collector)) members.clear();
  if (!collector.problem.empty()) return Error{ErrorCode::invalid_json, collector.problem};
  if (collector.is_object) return std::nullopt;
  return Error{ErrorCode::invalid_request, R"(a request must be a JSON object, such as {"type":"ping"})"};
}

std::string json_string(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace ttt
