#include "hub/rooms/room_finder.hpp"

#include <utility>

#include "protocol/text.hpp"

namespace ttt {

void RoomFinder::submit(std::string_view typed_code, const Address& address, Job job) {
  const auto refuse = [&](Error error) {
    loop_.post([done = std::move(job.on_verdict), error = std::move(error)] { done(error); });
  };
  // A valid token always passes, so that a guesser cannot lock their neighbours out of their seats.
  const auto limited = limits_.check_misses(address);
  if (limited && !std::holds_alternative<Return>(std::get<Command>(job.ask))) return refuse(*limited);

  job.on_verdict = [this, address, limited, done = std::move(job.on_verdict)](const Verdict& verdict) {
    const auto* error = std::get_if<Error>(&verdict);
    error != nullptr ? done(limits_.after_look_up(address, limited, *error)) : done(verdict);
  };
  const auto code = read_room_code(typed_code);
  if (!code) return refuse(no_such_room());
  rooms_.submit(*code, std::move(job), address);
}

}  // namespace ttt
