#pragma once

#include <random>
#include <string>
#include <vector>

#include "engine/bot.hpp"
#include "room/decide.hpp"
#include "room/settle.hpp"
#include "unit/game/games.hpp"

namespace ttt {

using namespace std::chrono_literals;

inline constexpr TokenHash host_token{1};
inline constexpr TokenHash guest_token{2};

/// One room on one node, with time in the test's hands.
struct Table {
  explicit Table(Setup setup = {}) {
    setup.host.token = host_token;
    if (setup.kind == RoomKind::match && !setup.time_control) setup.time_control = quick_match_clock(setup.variant);
    downtime.note_uptime(now, roster.up_since);
    room = open_room(setup, context()).room;
    here.seats = {true, setup.kind == RoomKind::self};
  }

  static Table with_two_players(const Setup& setup = {}) {
    Table table(setup);
    table.here.seats = {true, true};
    table.ask(Role::spectator, Sit{{"Guest", guest_token}, setup.kind == RoomKind::match});
    return table;
  }

  [[nodiscard]] Context context() const { return {now, roster, policy, downtime}; }

  /// "ok", or the code of the refusal.
  std::string ask(Role role, const Command& command) {
    const Decision decision = decide(room, {role, now - waited}, command, context());
    if (const auto* error = std::get_if<Error>(&decision)) return std::string(name_of(error->code));
    if (const auto& change = std::get<Accepted>(decision).change) apply(*change);
    return "ok";
  }

  void apply(const Change& change) {
    room = change.room;
    if (change.finished) history.push_back(*change.finished);
  }

  [[nodiscard]] Role to_move() const {
    if (room.kind == RoomKind::self) return Role::both;
    return room.seat_of(room.game.turn()) == Seat::host ? Role::host : Role::guest;
  }

  void play(const std::vector<Cell>& cells) {
    for (const Cell cell : cells) {
      if (ask(to_move(), Play{Move{cell}}) != "ok") throw std::logic_error("the test's move was refused");
    }
  }

  /// Lets time pass, and makes every change that is then due. False if the room expired.
  bool wait(Millis time = {}) {
    now += time;
    for (;;) {
      const Upkeep upkeep = settle(room, here, context());
      if (!std::holds_alternative<Change>(upkeep)) return std::holds_alternative<Settled>(upkeep);
      apply(std::get<Change>(upkeep));
      here.just_emptied = false;
    }
  }

  bool disconnect(Seat seat) {
    here.seats[index_of(seat)] = false;
    here.anyone = here.seats[0] || here.seats[1];
    here.just_emptied = !here.anyone;
    return wait();
  }

  /// The server is down for `time`, and comes back with nobody connected.
  void restart_after(Millis time) {
    downtime.note_uptime(now, roster.up_since);
    now += time;
    roster = {.self = roster.self + 1, .alive = {roster.self + 1}, .up_since = now};
    downtime.note_uptime(now, roster.up_since);
    here = {};
  }

  Instant now{1'800'000'000s};
  Roster roster{.self = 1, .alive = {1}, .up_since = now};
  RoomPolicy policy;
  Downtime downtime;
  Attendance here{.anyone = true};
  /// How long each request waits between reaching the server and being decided.
  Millis waited{};
  Room room;
  std::vector<PastGame> history;
};

/// Calls `visit` with the table after each step of some seeded, disorderly play.
template <class Visit>
void play_at_random(unsigned seed, Visit visit) {
  const std::vector<std::string> host_names{"", "Ada", R"(a"b\c)", "<b>&", "\u0645\u0631\u062D\u0628\u0627 \U0001F600"};
  std::mt19937 random(seed);
  const auto one_of = [&](std::size_t count) { return static_cast<std::uint8_t>(random() % count); };
  Setup setup{.kind = RoomKind{one_of(4)},
              .variant = Variant{one_of(names<Variant>.size())},
              .host = {host_names[one_of(host_names.size())]},
              .host_mark = Mark{one_of(2)}};
  const auto levels = levels_of(setup.variant);
  if (setup.kind == RoomKind::bot) setup.bot = Bot{levels[one_of(levels.size())], seed, one_of(2) == 0};
  if (one_of(2) == 0) setup.time_control = TimeControl{5s, Millis(one_of(200)), one_of(3) == 0};
  setup.correspondence = setup.kind == RoomKind::friends && !setup.time_control && one_of(2) == 0;
  visit(Table(setup));

  Table table = Table::with_two_players(setup);
  table.policy.grace = 2s;
  for (int step = 0; step < 60; ++step) {
    table.wait(Millis(random() % 1'200));
    const Role anyone = setup.kind == RoomKind::bot || one_of(2) == 0 ? Role::host : Role::guest;
    const unsigned action = one_of(40);
    if (action == 0) table.ask(anyone, Play{Resign{}});
    if (action == 1) table.disconnect(Seat::guest);
    if (action == 2) table.ask(Role::host, Play{Claim{}});
    if (action == 3 || table.room.game.outcome()) table.ask(anyone, Play{NewGame{}});
    if (action == 4) table.ask(anyone, Play{React{Reaction{one_of(4)}}});
    if (action == 5 || action == 6) table.ask(anyone, Play{Undo{}});
    if (action == 6) table.ask(Role::host, Play{Undo{true}});
    if (action > 6 && !table.room.game.outcome()) table.play({random_cell(table.room.game.legal(), random)});
    visit(table);
  }
}

}  // namespace ttt
