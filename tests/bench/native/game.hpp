#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace bench {

/// The recursive game, as far as it takes to choose legal moves and to know what each state has to say.
class Game {
 public:
  static constexpr unsigned cells = 9;

  void play(unsigned cell) {
    if (ply_ > 0) moves_ += ',';
    moves_ += static_cast<char>('0' + cell);
    auto& mine = marks_.at(ply_ % 2);
    mine |= 1U << cell;
    ++ply_;
    finished_ = ply_ == repetition_ply || std::ranges::any_of(lines, [&](auto line) { return (mine & line) == line; });
    if (!finished_ && ply_ >= cells) remove_mark_of(ply_ - cells);
  }

  [[nodiscard]] bool is_free(unsigned cell) const { return ((marks_[0] | marks_[1]) & (1U << cell)) == 0; }
  [[nodiscard]] bool finished() const { return finished_; }
  [[nodiscard]] std::size_t ply() const { return ply_; }

  /// The `moves` and `status` of a state, as the server writes them.
  [[nodiscard]] std::string_view moves() const { return moves_; }
  [[nodiscard]] std::string_view status() const { return finished_ ? "finished" : "playing"; }

 private:
  /// A game that lasts this long has repeated a position, and no game does so sooner.
  static constexpr std::size_t repetition_ply = 26;
  /// One octal digit a row.
  static constexpr std::array<unsigned, 8> lines{0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};

  void remove_mark_of(std::size_t ply) { marks_.at(ply % 2) &= ~(1U << static_cast<unsigned>(moves_[2 * ply] - '0')); }

  std::array<unsigned, 2> marks_{};
  std::string moves_;
  std::size_t ply_ = 0;
  bool finished_ = false;
};

}  // namespace bench
