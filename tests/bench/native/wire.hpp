// Just enough WebSocket and JSON for the generator and the floor. A library here would make the generator slower than
// the server that it has to saturate, and the floor would no longer be bare.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace bench {

/// The example pair of RFC 6455. With a fixed key neither side needs SHA-1.
inline constexpr std::string_view handshake_key = "dGhlIHNhbXBsZSBub25jZQ==";
inline constexpr std::string_view handshake_accept = "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=";
inline constexpr std::string_view end_of_header = "\r\n\r\n";

/// A frame's first byte: the opcode, with the bit that says that the message is whole.
enum class FrameType : std::uint8_t { text = 0x81, close = 0x88, ping = 0x89, pong = 0x8A };

inline constexpr std::size_t mask_size = 4;
inline constexpr unsigned masked_bit = 0x80;
inline constexpr unsigned length_follows = 126;

struct Frame {
  FrameType type;
  std::string_view mask;
  std::string_view payload;
};

/// Appends `payload`, which `mask` hides or reveals unless it is empty.
inline void append_masked(std::string& out, std::string_view payload, std::string_view mask) {
  const auto start = out.size();
  out += payload;
  if (mask.empty()) return;
  for (std::size_t i = 0; i < payload.size(); ++i) out[start + i] = static_cast<char>(payload[i] ^ mask[i % mask_size]);
}

inline void write_frame(std::string& out, const Frame& frame) {
  const auto size = frame.payload.size();
  out.clear();
  out += static_cast<char>(frame.type);
  out += static_cast<char>(std::min<std::size_t>(size, length_follows) | (frame.mask.empty() ? 0U : masked_bit));
  if (size >= length_follows) {
    out += static_cast<char>(size >> 8U);
    out += static_cast<char>(size);
  }
  out += frame.mask;
  append_masked(out, frame.payload, frame.mask);
}

/// Takes the first frame off `input`, if all of it has arrived.
[[nodiscard]] inline std::optional<Frame> take_frame(std::string_view& input) {
  if (input.size() < 2) return std::nullopt;
  const auto byte = [bytes = input](std::size_t at) -> std::size_t { return static_cast<std::uint8_t>(bytes[at]); };
  const std::size_t short_size = byte(1) & ~masked_bit;
  if (short_size > length_follows) throw std::runtime_error("got a frame of 64 KiB or more");
  const std::size_t mask_at = short_size == length_follows ? 4 : 2;
  const std::size_t payload_at = mask_at + ((byte(1) & masked_bit) != 0 ? mask_size : 0);
  if (input.size() < payload_at) return std::nullopt;
  const std::size_t size = short_size == length_follows ? (byte(2) << 8U) | byte(3) : short_size;
  if (input.size() < payload_at + size) return std::nullopt;
  const Frame frame{.type = static_cast<FrameType>(byte(0)),
                    .mask = input.substr(mask_at, payload_at - mask_at),
                    .payload = input.substr(payload_at, size)};
  input.remove_prefix(payload_at + size);
  return frame;
}

/// What lies between `opening` and the next `closing` in compact JSON.
[[nodiscard]] inline std::string_view field(std::string_view message, std::string_view opening, char closing) {
  const auto start = message.find(opening);
  if (start == std::string_view::npos) {
    throw std::runtime_error("no " + std::string(opening) + " in " + std::string(message));
  }
  const auto rest = message.substr(start + opening.size());
  return rest.substr(0, rest.find(closing));
}

/// The whole number that `text` starts with.
[[nodiscard]] inline std::size_t number(std::string_view text) {
  std::size_t value = 0;
  if (std::from_chars(text.begin(), text.end(), value).ec != std::errc{}) {
    throw std::runtime_error("not a number: " + std::string(text));
  }
  return value;
}

}  // namespace bench
