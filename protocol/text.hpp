#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// Text as people type and paste it. All input here is UTF-8; other bytes are passed over safely.
namespace ttt {

inline constexpr std::size_t max_name_length = 32;
inline constexpr std::size_t room_code_length = 8;
/// Crockford's base32, which leaves out the letters that are mistaken for digits.
inline constexpr std::string_view room_code_alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

[[nodiscard]] std::size_t count_code_points(std::string_view text);
[[nodiscard]] bool has_control_character(std::string_view text);
/// Without Unicode white space at either end.
[[nodiscard]] std::string_view trimmed(std::string_view text);
/// A name that is safe to put in a sentence: trimmed, and without the characters that would reorder or
/// break the text around it. Empty if nothing in it is visible.
[[nodiscard]] std::string clean_name(std::string_view typed);
/// The whole number that `typed` stands for, if it is one from 0 to `most`.
[[nodiscard]] std::optional<std::size_t> read_number(std::string_view typed, std::size_t most);
/// The room code that `typed` stands for, if it can be one.
[[nodiscard]] std::optional<std::string> read_room_code(std::string_view typed);

}  // namespace ttt
