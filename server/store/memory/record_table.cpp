#include "store/memory/record_table.hpp"

#include "store/admission.hpp"

namespace ttt {

Record RecordTable::get(const std::string& key) const {
  const auto found = records_.find(key);
  return found == records_.end() ? Record{} : found->second;
}

CommitResult RecordTable::apply(Commit commit) {
  const auto revision_of = [this](const std::string& key) {
    const auto found = records_.find(key);
    return found == records_.end() ? 0 : found->second.revision;
  };
  const CommitResult result = admit(commit, revision_of, rooms_, max_rooms_);
  if (result != CommitResult::committed) return result;
  put(std::move(commit.first));
  if (commit.second) put(std::move(*commit.second));
  return result;
}

void RecordTable::put(Write write) {
  const auto entry = records_.try_emplace(std::move(write.key)).first;
  auto& [key, record] = *entry;
  if (record.filing != write.record.filing || !write.record.exists()) {
    index_.erase({record.filing.lane, record.filing.at, key});
    if (write.record.is_room()) index_.emplace(write.record.filing.lane, write.record.filing.at, key);
  }
  record = std::move(write.record);
  if (!record.exists()) records_.erase(entry);
}

std::vector<std::string> RecordTable::due(Lane lane, Instant until, std::size_t limit) const {
  std::vector<std::string> keys;
  for (auto entry = index_.lower_bound({lane, Instant::min(), {}}); entry != index_.end(); ++entry) {
    const auto& [filed_in, at, key] = *entry;
    if (filed_in != lane || at > until || keys.size() == limit) break;
    keys.emplace_back(key);
  }
  return keys;
}

}  // namespace ttt
