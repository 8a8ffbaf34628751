#include "protocol/text.hpp"

#include <utf8proc.h>

#include <charconv>

namespace ttt {
namespace {

using CodePoint = utf8proc_int32_t;

/// Removes and returns the first code point of `text`, which must not be empty. A byte that is not
/// UTF-8 counts as U+FFFD.
CodePoint take_code_point(std::string_view& text) {
  CodePoint point = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &point);
  text.remove_prefix(size > 0 ? static_cast<std::size_t>(size) : 1);
  return size > 0 ? point : 0xFFFD;
}

bool is_line_break(CodePoint point) {
  const auto category = utf8proc_category(point);
  return category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

/// Unicode's White_Space: the separators, and the controls that space text out.
bool is_space(CodePoint point) {
  constexpr CodePoint next_line = 0x85;
  return (point >= '\t' && point <= '\r') || point == next_line || is_line_break(point) ||
         utf8proc_category(point) == UTF8PROC_CATEGORY_ZS;
}

/// Unicode's Bidi_Control: the three marks, the embeddings and overrides, and the isolates.
bool is_bidi_control(CodePoint point) {
  return point == 0x061C || point == 0x200E || point == 0x200F || (point >= 0x202A && point <= 0x202E) ||
         (point >= 0x2066 && point <= 0x2069);
}

bool is_invisible(CodePoint point) {
  constexpr CodePoint blank_braille = 0x2800;
  const utf8proc_property_t& property = *utf8proc_get_property(point);
  return is_space(point) || property.ignorable != 0 || property.category == UTF8PROC_CATEGORY_CF ||
         point == blank_braille;
}

/// The hyphen, and what phones and word processors turn it into.
bool is_dash(CodePoint point) {
  constexpr CodePoint minus_sign = 0x2212;
  return utf8proc_category(point) == UTF8PROC_CATEGORY_PD || point == minus_sign;
}

/// The plain character that a full-width or styled one stands for.
CodePoint plain_form(CodePoint point) {
  constexpr auto options = static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT);
  CodePoint plain = point;
  return utf8proc_decompose_char(point, &plain, 1, options, nullptr) == 1 ? plain : point;
}

}  // namespace

std::size_t count_code_points(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) take_code_point(text);
  return count;
}

bool has_control_character(std::string_view text) {
  while (!text.empty()) {
    if (utf8proc_category(take_code_point(text)) == UTF8PROC_CATEGORY_CC) return true;
  }
  return false;
}

std::string_view trimmed(std::string_view text) {
  const char* first = nullptr;
  const char* last = nullptr;
  while (!text.empty()) {
    const char* start = text.data();
    if (is_space(take_code_point(text))) continue;
    if (first == nullptr) first = start;
    last = text.data();
  }
  return {first, last};
}

std::string clean_name(std::string_view typed) {
  std::string name;
  bool is_visible = false;
  while (!typed.empty()) {
    const std::string_view before = typed;
    const CodePoint point = take_code_point(typed);
    if (!is_bidi_control(point) && !is_line_break(point)) name += before.substr(0, before.size() - typed.size());
    is_visible = is_visible || !is_invisible(point);
  }
  return is_visible ? std::string(trimmed(name)) : std::string();
}

std::optional<std::size_t> read_number(std::string_view typed, std::size_t most) {
  const std::string_view digits = trimmed(typed);
  std::size_t number = 0;
  const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (problem != std::errc{} || end != digits.data() + digits.size() || number > most) return std::nullopt;
  return number;
}

std::optional<std::string> read_room_code(std::string_view typed) {
  std::string code;
  while (!typed.empty()) {
    const CodePoint point = plain_form(take_code_point(typed));
    if (is_invisible(point) || is_dash(point)) continue;
    if (point > 'z') return std::nullopt;
    auto symbol = static_cast<char>(utf8proc_toupper(point));
    if (symbol == 'O') symbol = '0';
    if (symbol == 'I' || symbol == 'L') symbol = '1';
    if (room_code_alphabet.find(symbol) == std::string_view::npos) return std::nullopt;
    code += symbol;
  }
  if (code.size() != room_code_length) return std::nullopt;
  return code;
}

}  // namespace ttt
