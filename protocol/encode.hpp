#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "protocol/request.hpp"
#include "room/change.hpp"
#include "room/context.hpp"
#include "room/error.hpp"

// Every answer but a `state`, a `tournament` and an analysis, which have files of their own.
namespace ttt {

/// A spectator's token is empty.
[[nodiscard]] std::string encode_joined(const RequestId& id, std::string_view code, std::string_view token);
[[nodiscard]] std::string encode_left(const RequestId& id);
[[nodiscard]] std::string encode_pong(const RequestId& id);
[[nodiscard]] std::string encode_error(const RequestId& id, const Error& error);

[[nodiscard]] std::string encode_past_games(std::string_view code, std::span<const PastGame> games,
                                            const RoomPolicy& policy);
/// `next` is the cursor of the page after this one.
[[nodiscard]] std::string encode_tournament_games(std::string_view code, std::span<const PastGame> games,
                                                  const std::optional<std::string>& next, const RoomPolicy& policy);
/// A spectator's state, with `active_at` and `expires_at`.
[[nodiscard]] std::string encode_dated_state(std::string_view code, const Room& room, const Context& context);
/// `sought` are the variants in which someone is waiting for a quick match.
[[nodiscard]] std::string encode_variants(std::span<const Variant> sought);
/// `states` are JSON already, and `next` is the cursor of the page after this one.
[[nodiscard]] std::string encode_room_list(std::span<const std::string> states, const std::optional<std::string>& next);

}  // namespace ttt
