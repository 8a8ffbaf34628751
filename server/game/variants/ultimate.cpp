#include "game/variants/ultimate.hpp"

namespace ttt {

const Rules& ultimate_rules() {
  static constexpr Ultimate rules(Ultimate::plain);
  return rules;
}

}  // namespace ttt
