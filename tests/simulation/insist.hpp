#pragma once

#include <stdexcept>
#include <string>

namespace ttt {

/// Throws unless a promise has been kept.
inline void insist(bool kept, const char* promise) {
  if (!kept) throw std::runtime_error(std::string("broken promise: ") + promise);
}

}  // namespace ttt
