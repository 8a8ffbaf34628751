#include "game/rules.hpp"

namespace ttt {

#define TTT_DECLARE(name) const Rules& name##_rules();
TTT_VARIANTS(TTT_DECLARE)
#undef TTT_DECLARE

const Rules& rules_of(Variant variant) {
#define TTT_ADDRESS(name) &name##_rules(),
  static const std::array all{TTT_VARIANTS(TTT_ADDRESS)};
#undef TTT_ADDRESS
  return *all[index_of(variant)];
}

}  // namespace ttt
