#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "store/store.hpp"

namespace ttt::sqlite {

/// A write as it lies in a page of the journal. Its views last as long as the page's bytes.
struct Entry {
  std::string_view key;
  std::uint64_t revision = 0;
  Filing filing;
  /// Empty for a deletion.
  std::string_view body;
};

/// Writes packed end to end, then zeros. As a row it fills one page of the file and keeps its size,
/// so SQLite overwrites it in place and has no tree to balance.
class JournalPage {
 public:
  static constexpr std::size_t usual_size = 4'000;
  /// Deletions are tiny, and each takes a place in the ledger's memory.
  static constexpr std::size_t max_entries = 32;

  JournalPage() = default;
  /// Throws Corruption unless `bytes` are the page that gave `checksum` at this `seq`.
  JournalPage(std::string bytes, std::int64_t seq, std::string_view checksum);

  /// An empty page grows to take any write.
  [[nodiscard]] bool has_space_for(const Write& write) const;
  Entry add(const Write& write);
  void clear();

  template <class Visit>
  void for_each_entry(Visit visit) const {
    std::string_view rest = std::string_view(bytes_).substr(0, used_);
    while (!rest.empty()) visit(take_entry(rest));
  }

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  /// It covers the page's place in the journal too, since that decides which of two writes is the later.
  [[nodiscard]] std::string checksum(std::int64_t seq) const;

 private:
  static Entry take_entry(std::string_view& rest);

  std::string bytes_;
  std::size_t used_ = 0;
  std::size_t entries_ = 0;
};

}  // namespace ttt::sqlite
