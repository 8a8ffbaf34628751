#pragma once

#include <string>
#include <string_view>

#include "protocol/request.hpp"
#include "room/context.hpp"

namespace ttt {

/// One `state` of a room, encoded once for all who are to be sent it. Only `you` and `id` differ between them.
class StateMessage {
 public:
  StateMessage(std::string_view code, const Room& room, const Context& context);

  /// `id` is empty for a push.
  [[nodiscard]] std::string for_reader(Role role, const RequestId& id = {}) const;

 private:
  Mark host_mark_;
  /// The members that all readers share, and the closing brace.
  std::string shared_;
};

/// A stored name as it may be shown, or empty.
[[nodiscard]] std::string_view shown_name(std::string_view stored, const RoomPolicy& policy);

}  // namespace ttt
