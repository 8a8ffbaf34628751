#pragma once

#include <string>
#include <string_view>

#include "protocol/request.hpp"
#include "room/context.hpp"
#include "room/error.hpp"

namespace ttt {

// A state is sent as two parts. The body is encoded once for the whole room; the head holds all
// that differs between readers. Both replace the text in `json`, so that its memory is reused.
void encode_state_head(std::string& json, const RequestId& id, const Room& room, Role role);
void encode_state_body(std::string& json, std::string_view code, const Room& room, const Context& context);

/// A spectator's token is empty.
[[nodiscard]] std::string encode_joined(const RequestId& id, std::string_view code, std::string_view token);
[[nodiscard]] std::string encode_left(const RequestId& id);
[[nodiscard]] std::string encode_pong(const RequestId& id);
[[nodiscard]] std::string encode_error(const RequestId& id, const Error& error);

}  // namespace ttt
