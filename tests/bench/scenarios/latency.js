// How long a move takes to reach both players, alone and beside a crowd of spectators.
import { Contender, closedLoop, floorOf, interleave, onMemory, onSqlite, paced, under } from "../contenders.js";
import { each, fixed, median, percent, spread, table, verdict } from "../figures.js";

const ROOMS = 500;
const MOVES_PER_SECOND = 5000;
const AUDIENCES = [500, 1000, 2500, 5000];
const WATCHED_MOVES_PER_SECOND = 1;

const latencyColumns = (rounds) => ({
  "p50 ms": spread(each(rounds, "p50_ms"), 2),
  "p99 ms": spread(each(rounds, "p99_ms"), 2),
  "slowest ms": fixed(Math.max(...each(rounds, "max_ms")), 1),
  "server busy": percent(median(each(rounds, "server_busy"))),
});

export const latency = {
  title: `Move latency at ${fixed(MOVES_PER_SECOND)} moves a second over ${ROOMS} rooms`,
  async run(rig, options) {
    const load = paced(ROOMS, MOVES_PER_SECOND);
    const memory = await onMemory(rig, load);
    const results = await interleave([await floorOf(rig, load, memory), memory, await onSqlite(rig, load)], options);
    const rows = Object.entries(results).map(([name, rounds]) => ({
      server: name,
      ...latencyColumns(rounds),
    }));
    const checks = [`SQLite, p99 ms ${verdict(median(each(results.SQLite, "p99_ms")), "under", 10)}`];
    return { results, checks, markdown: table(rows) };
  },
};

async function costByAudience(rig, options) {
  const contenders = [];
  for (const audience of AUDIENCES) {
    const load = [...closedLoop(1), "--spectators", audience];
    contenders.push(await under(rig, audience, [await rig.server(rig.sqliteStore())], load));
  }
  const results = await interleave(contenders, options);
  // A round of a large room holds few games, so a count of moves alone would swing with the number of rematches.
  const perRequest = (round) => (round.cpu_us_per_move * round.moves) / round.requests;
  const perReader = (audience) => results[audience].map((round) => perRequest(round) / (audience + 2));
  const growth = (audience) => perReader(audience).map((cost, round) => cost / perReader(AUDIENCES[0])[round]);
  const milliseconds = (audience) => results[audience].map((round) => perRequest(round) / 1000);
  const rows = AUDIENCES.map((audience) => ({
    spectators: fixed(audience),
    "CPU ms a state shown to all": spread(milliseconds(audience), 1),
    "CPU µs a reader": spread(perReader(audience), 1),
    [`a reader, against ${AUDIENCES[0]} (1 is linear)`]: spread(growth(audience), 2),
  }));
  return { results, markdown: table(rows) };
}

async function effectOnOtherRooms(rig, options) {
  const audience = AUDIENCES.at(-1);
  const others = await onSqlite(rig, paced(ROOMS, MOVES_PER_SECOND));
  // The audience has a generator of its own, which yields the core, so that its reading delays nobody else's.
  const load = [...paced(1, WATCHED_MOVES_PER_SECOND), "--spectators", audience];
  const watched = new Contender(
    "watched",
    others.servers,
    await rig.generator(others.servers, load, ["chrt", "-i", 0]),
  );
  const results = await interleave(
    [
      { name: "is still", play: (seconds) => others.play(seconds) },
      {
        name: "moves once a second",
        play: async (seconds) => (await Promise.all([others.play(seconds), watched.play(seconds)]))[0],
      },
    ],
    options,
  );
  const rows = Object.entries(results).map(([name, rounds]) => ({
    [`the room with ${fixed(audience)} spectators`]: name,
    ...latencyColumns(rounds),
  }));
  const caption = `Latency in ${ROOMS} other rooms, at ${fixed(MOVES_PER_SECOND)} moves a second:`;
  return { results, markdown: `${caption}\n\n${table(rows)}` };
}

export const spectators = {
  title: "One room with thousands of spectators, on SQLite",
  async run(rig, options) {
    const cost = await costByAudience(rig, options);
    await rig.clear();
    const effect = await effectOnOtherRooms(rig, options);
    return {
      results: { cost: cost.results, others: effect.results },
      markdown: `${cost.markdown}\n\n${effect.markdown}`,
    };
  },
};
