#pragma once

#include <string>
#include <string_view>

namespace ttt {

[[nodiscard]] inline std::string repeated(std::string_view text, int times) {
  std::string all;
  for (; times > 0; --times) all += text;
  return all;
}

}  // namespace ttt
