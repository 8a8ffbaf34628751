#include "store/redis/listing.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "store/paging.hpp"

namespace ttt::redis {
namespace {

/// Where a listing has got to. SCAN may give a few more keys than were asked for, and asking again need not give
/// the same ones, so those that did not fit on a page travel in the cursor: "SCAN's cursor-key-key".
struct Position {
  /// Zero at the start, and again once SCAN has given every key.
  std::uint64_t scan = 0;
  std::vector<std::string> keys{};
};

Position position_at(std::string_view cursor) {
  Position position;
  std::from_chars(cursor.data(), cursor.data() + cursor.size(), position.scan);
  for (auto dash = cursor.find('-'); dash != std::string_view::npos; dash = cursor.find('-')) {
    cursor.remove_prefix(dash + 1);
    position.keys.push_back(from_cursor(cursor.substr(0, cursor.find('-'))));
  }
  return position;
}

std::optional<std::string> cursor_for(const Position& position) {
  if (position.scan == 0 && position.keys.empty()) return std::nullopt;
  std::string cursor = std::to_string(position.scan);
  for (const std::string& key : position.keys) cursor += "-" + to_cursor(key);
  return cursor;
}

/// Makes a page of the first `limit` keys at `position`.
void read_page(Link& link, Position position, std::size_t limit, Store::PageCallback done) {
  const auto end = position.keys.begin() + static_cast<std::ptrdiff_t>(std::min(limit, position.keys.size()));
  std::vector<std::string> keys(position.keys.begin(), end);
  position.keys.erase(position.keys.begin(), end);
  link.load_all(keys, [keys, next = cursor_for(position), done = std::move(done)](auto records) {
    if (!records) return done(std::nullopt);
    RoomPage page{.next = next};
    for (std::size_t index = 0; index < keys.size(); ++index) {
      Record& record = (*records)[index];
      if (record.is_filed()) page.rooms.push_back({keys[index], std::move(record)});
    }
    done(std::move(page));
  });
}

}  // namespace

void list_rooms(Link& link, std::string_view cursor, std::size_t limit, Store::PageCallback done) {
  Position position = position_at(cursor);
  if (!position.keys.empty()) return read_page(link, std::move(position), limit, std::move(done));
  const std::string count = std::to_string(std::max<std::size_t>(limit, 1));
  link.send({"SCAN", std::to_string(position.scan), "MATCH", record_name("*"), "COUNT", count},
            [&link, limit, done = std::move(done)](Reply reply) {
              if (!reply.arrived() || !link.is_up()) return done(std::nullopt);
              Position found{position_at(reply[0].text()).scan, reply[1].texts()};
              for (std::string& name : found.keys) name.erase(0, record_name("").size());
              read_page(link, std::move(found), limit, done);
            });
}

}  // namespace ttt::redis
