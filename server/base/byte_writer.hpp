#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace ttt {

/// Appends many small pieces to a string. Unlike std::string's own appends, these are inlined, which
/// halves the cost of encoding. The string is right once the writer is gone.
class ByteWriter {
 public:
  ByteWriter(std::string& bytes, std::size_t expected) : bytes_(bytes), size_(bytes.size()) { grow(expected); }
  ByteWriter(const ByteWriter&) = delete;
  ByteWriter& operator=(const ByteWriter&) = delete;
  ~ByteWriter() { bytes_.resize(size_); }

  void put(char byte) { put({&byte, 1}); }

  void put(std::string_view piece) {
    if (piece.size() > bytes_.size() - size_) [[unlikely]]
      grow(piece.size());
    std::char_traits<char>::copy(bytes_.data() + size_, piece.data(), piece.size());
    size_ += piece.size();
  }

 private:
  [[gnu::noinline]] void grow(std::size_t more) { bytes_.resize(2 * size_ + more); }

  std::string& bytes_;
  std::size_t size_;
};

}  // namespace ttt
