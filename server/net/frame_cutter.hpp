#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace ttt {

/// Finds where each of a client's WebSocket frames ends, so that they can be counted and given to Beast one at a
/// time. Beast would otherwise work through any number of empty fragments without a word. Beast still checks them.
class FrameCutter {
 public:
  /// For a frame's first byte: whether it is a ping, a pong or a close, as opposed to part of a message.
  [[nodiscard]] static bool starts_control_frame(char byte) { return (byte & 0x08) != 0; }

  [[nodiscard]] bool is_between_frames() const { return part_ == Part::opcode; }

  /// Passes over the start of `input`, no further than the end of one frame, and gives the number of bytes passed.
  std::size_t advance(std::string_view input);

 private:
  /// The parts of a frame, as section 5.2 of RFC 6455 lays them out.
  enum class Part : std::uint8_t { opcode, length, long_length, mask, payload };

  void begin(Part part, std::uint64_t size);
  void end_part(std::uint8_t last_byte);

  Part part_ = Part::opcode;
  bool is_masked_ = false;
  std::uint64_t left_in_part_ = 1;
  std::uint64_t payload_size_ = 0;
};

}  // namespace ttt
