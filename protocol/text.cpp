#include "protocol/text.hpp"

#include <boost/locale/utf.hpp>

namespace ttt {
namespace {

using boost::locale::utf::code_point;

/// Removes and returns the first code point of `text`, which must not be empty.
code_point take_code_point(std::string_view& text) {
  const char* next = text.data();
  const code_point point = boost::locale::utf::utf_traits<char>::decode(next, text.data() + text.size());
  text.remove_prefix(static_cast<std::size_t>(next - text.data()));
  return point;
}

/// Unicode's White_Space.
bool is_space(code_point point) {
  return (point >= 0x09 && point <= 0x0D) || point == 0x20 || point == 0x85 || point == 0xA0 || point == 0x1680 ||
         (point >= 0x2000 && point <= 0x200A) || point == 0x2028 || point == 0x2029 || point == 0x202F ||
         point == 0x205F || point == 0x3000;
}

/// The hyphen, and what phones and word processors turn it into.
bool is_dash(code_point point) { return point == '-' || (point >= 0x2010 && point <= 0x2015) || point == 0x2212; }

}  // namespace

std::size_t count_code_points(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) take_code_point(text);
  return count;
}

bool has_control_character(std::string_view text) {
  while (!text.empty()) {
    const code_point point = take_code_point(text);
    if (point < 0x20 || (point >= 0x7F && point <= 0x9F)) return true;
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

std::optional<std::string> read_room_code(std::string_view typed) {
  std::string code;
  while (!typed.empty()) {
    const code_point point = take_code_point(typed);
    if (is_space(point) || is_dash(point)) continue;
    if (point > 'z') return std::nullopt;
    auto symbol = static_cast<char>(point >= 'a' ? point - 'a' + 'A' : point);
    if (symbol == 'O') symbol = '0';
    if (symbol == 'I' || symbol == 'L') symbol = '1';
    if (room_code_alphabet.find(symbol) == std::string_view::npos) return std::nullopt;
    code += symbol;
  }
  if (code.size() != room_code_length) return std::nullopt;
  return code;
}

}  // namespace ttt
