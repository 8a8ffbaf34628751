#include "store/paging.hpp"

#include <sodium.h>

#include <utility>

namespace ttt {

std::string to_cursor(std::string_view bytes) {
  std::string hex(2 * bytes.size() + 1, '\0');
  sodium_bin2hex(hex.data(), hex.size(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  hex.pop_back();
  return hex;
}

std::string from_cursor(std::string_view cursor) {
  std::string bytes(cursor.size(), '\0');
  std::size_t size = 0;
  const char* first_unread = nullptr;
  const int failed = sodium_hex2bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), cursor.data(),
                                    cursor.size(), nullptr, &size, &first_unread);
  bytes.resize(failed == 0 ? size : 0);
  return bytes;
}

RoomPage page_of(std::vector<Write> rooms, std::size_t limit) {
  RoomPage page{.rooms = std::move(rooms)};
  if (page.rooms.size() > limit) {
    page.next = to_cursor(page.rooms.back().key);
    page.rooms.pop_back();
  }
  return page;
}

}  // namespace ttt
