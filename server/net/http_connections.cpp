#include "net/http_connections.hpp"

#include <algorithm>
#include <utility>

namespace ttt {

HttpConnections::Key HttpConnections::add(std::shared_ptr<Connection> connection, const Address& address,
                                          bool is_proxy) {
  const Key key{address, ++last_serial_};
  Group& group = groups_[address];
  if (!group.entries.empty()) ranking_.erase(rank_of(group));
  group.entries[key.serial] = {std::move(connection)};
  ranking_[rank_of(group)] = address;
  ++size_;
  if (options_.rate_limits && !is_proxy && group.entries.size() > options_.max_connections_per_address) {
    limits_.warn(address, "HTTP connections");
    dismiss({address, group.entries.begin()->first});
  }
  return key;
}

void HttpConnections::remove(const Key& key) {
  const Entry* entry = find(key);
  if (entry == nullptr) return;
  Group& group = groups_.at(key.address);
  ranking_.erase(rank_of(group));
  group.bytes -= entry->bytes;
  group.entries.erase(key.serial);
  --size_;
  if (group.entries.empty()) {
    groups_.erase(key.address);
  } else {
    ranking_[rank_of(group)] = key.address;
  }
}

void HttpConnections::set_bytes_held(const Key& key, std::size_t bytes) {
  Entry* entry = find(key);
  if (entry == nullptr) return;
  Group& group = groups_.at(key.address);
  group.bytes = group.bytes - std::exchange(entry->bytes, bytes) + bytes;
  // This connection is spared, so that an answer of any size can be sent.
  while (options_.rate_limits && group.bytes > std::max(max_bytes_per_address, bytes)) {
    limits_.warn(key.address, "bytes waiting");
    const auto oldest = std::ranges::find_if(
        group.entries, [&](const auto& other) { return other.first != key.serial && other.second.bytes > 0; });
    dismiss({key.address, oldest->first});
  }
}

bool HttpConnections::make_room() {
  if (ranking_.empty()) return false;
  const auto [rank, address] = *ranking_.begin();
  // An address with only one has done nothing that an operator should block it for.
  if (rank.negated_size < -1) limits_.warn(address, "HTTP connections while the server is full");
  dismiss({address, rank.oldest});
  return true;
}

HttpConnections::Rank HttpConnections::rank_of(const Group& group) {
  return {-std::ssize(group.entries), group.entries.begin()->first};
}

HttpConnections::Entry* HttpConnections::find(const Key& key) {
  const auto group = groups_.find(key.address);
  if (group == groups_.end()) return nullptr;
  const auto entry = group->second.entries.find(key.serial);
  return entry == group->second.entries.end() ? nullptr : &entry->second;
}

void HttpConnections::dismiss(const Key& key) {
  const std::shared_ptr<Connection> connection = find(key)->connection;
  remove(key);
  connection->dismiss();
}

}  // namespace ttt
