#include "net/frame_cutter.hpp"

#include <algorithm>

namespace ttt {

std::size_t FrameCutter::advance(std::string_view input) {
  std::size_t passed = 0;
  while (passed < input.size()) {
    const auto step = part_ == Part::payload ? std::min<std::uint64_t>(left_in_part_, input.size() - passed) : 1;
    passed += step;
    left_in_part_ -= step;
    const auto byte = static_cast<std::uint8_t>(input[passed - 1]);
    if (part_ == Part::long_length) payload_size_ = payload_size_ << 8U | byte;
    // A part may be empty, and so end with the one before it.
    while (left_in_part_ == 0) end_part(byte);
    if (is_between_frames()) break;
  }
  return passed;
}

void FrameCutter::begin(Part part, std::uint64_t size) {
  part_ = part;
  left_in_part_ = size;
}

void FrameCutter::end_part(std::uint8_t last_byte) {
  switch (part_) {
    case Part::opcode: return begin(Part::length, 1);
    case Part::length: {
      const unsigned length = last_byte & 0x7FU;
      is_masked_ = length != last_byte;
      // The two highest values say that the length follows, in 2 bytes or in 8.
      payload_size_ = length < 126 ? length : 0;
      if (length < 126) return begin(Part::long_length, 0);
      return begin(Part::long_length, length == 126 ? 2 : 8);
    }
    case Part::long_length: return begin(Part::mask, is_masked_ ? 4 : 0);
    case Part::mask: return begin(Part::payload, payload_size_);
    case Part::payload: return begin(Part::opcode, 1);
  }
}

}  // namespace ttt
