#include "net/frame_cutter.hpp"

#include <string>
#include <vector>

#include "unit/catch.hpp"

using namespace ttt;
using namespace std::literals;

TEST_CASE("frames are cut at their ends, in whatever pieces they come") {
  const std::vector frames{"\x8A\x80mask"s,
                           "\x01\x83mask\x7E\x7F\x80"s,
                           "\x00\xFE\x01\x02mask"s + std::string(258, '\xFE'),
                           "\x81\x00"s,
                           "\x80\xFF\0\0\0\0\0\x01\0\x01mask"s + std::string(65'537, '\x81'),
                           "\x00\xFE\0\0mask"s};
  std::string stream;
  std::vector<std::size_t> ends;
  ends.reserve(std::size(frames));
  for (const std::string& frame : frames) ends.push_back(stream.append(frame).size());

  const auto piece_size = GENERATE(as<std::size_t>(), 1, 2, 3, 7, 128, 100'000);
  FrameCutter cutter;
  std::vector<std::size_t> found;
  for (std::size_t passed = 0; passed < stream.size();) {
    passed += cutter.advance(std::string_view(stream).substr(passed, piece_size));
    if (cutter.is_between_frames()) found.push_back(passed);
  }
  CHECK(found == ends);
}
