// Whatever the record decoder accepts must be safe to show, to play on and to store again.
#include <cstdlib>

#include <nlohmann/json.hpp>

#include "protocol/encode.hpp"
#include "record/room_record.hpp"
#include "room/decide.hpp"
#include "room/settle.hpp"

using namespace ttt;

namespace {

void check(const Room& room, const Context& context) {
  std::string head;
  std::string body;
  encode_state_head(head, {}, room, Role::host);
  encode_state_body(body, "7KQ2M9XD", room, context);
  if (!nlohmann::json::accept(head + body)) std::abort();
  if (filing_of(room, context.policy).lane == Lane::none) std::abort();
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // Sealed here, or the checksum would keep the fuzzer out of the decoder.
  auto room = decode_room(sealed({reinterpret_cast<const char*>(data), size}));
  if (!room) return 0;
  if (decode_room(encode_room(*room)) != room) std::abort();

  const Roster roster{.self = 1, .alive = {1}, .up_since = room->up_since};
  const RoomPolicy policy;
  const Context context{room->active_at + Millis(5'000), roster, policy};
  check(*room, context);
  for (int steps = 0;; ++steps) {
    const Upkeep upkeep = settle(*room, {.seats = {true, false}, .anyone = true}, context);
    if (!std::holds_alternative<Room>(upkeep)) break;
    if (steps == 10) std::abort();
    room = std::get<Room>(upkeep);
    check(*room, context);
  }

  for (const Command& command : std::initializer_list<Command>{Play{Move{4}}, Play{Resign{}}, Play{Claim{}},
                                                               Play{NewGame{}}, Sit{}, Return{room->host.token}}) {
    const Decision decision = decide(*room, Role::host, command, context);
    if (const auto* accepted = std::get_if<Accepted>(&decision); accepted && accepted->next)
      check(*accepted->next, context);
  }
  return 0;
}
