// Server CPU for a move, against the floor and against the peers.
import { chart } from "../chart.js";
import { closedLoop, floorOf, interleave, onMemory, onSqlite, peer } from "../contenders.js";
import { costRatios, each, fixed, median, percent, spread, table, verdict } from "../figures.js";

const SATURATED = 0.9;
const LOOKS = {
  Floor: { name: "Floor", note: "bare epoll, no checks", ours: false },
  "Memory store": { name: "This server, in memory", note: "stores nothing", ours: true },
  SQLite: { name: "This server, on SQLite", note: "syncs every move to disk", ours: true },
  Colyseus: { name: "Colyseus", note: "stores nothing", ours: false },
  "boardgame.io": { name: "boardgame.io", note: "stores nothing", ours: false },
};

async function floorAndStores(rig, rooms) {
  const load = closedLoop(rooms);
  const memory = await onMemory(rig, load);
  return [await floorOf(rig, load, memory), memory, await onSqlite(rig, load)];
}

function report(results, baseline) {
  const rows = Object.entries(results).map(([name, rounds]) => {
    const ratios = costRatios(rounds, results[baseline]);
    return {
      server: name,
      "CPU µs a move": spread(each(rounds, "cpu_us_per_move"), 1),
      [`ratio to ${baseline}`]: name === baseline ? "1" : spread(ratios, 2),
      "moves a second": fixed(median(each(rounds, "moves_per_second"))),
      "server busy": percent(median(each(rounds, "server_busy"))),
    };
  });
  const floor = results.Floor;
  const requests = fixed(median(floor.map((round) => round.requests / round.moves)), 2);
  const sizes = [floor, results["Memory store"]].map((rounds) => fixed(median(each(rounds, "state_bytes"))));
  const notes = [
    `With rematches, a move is ${requests} requests. States average ${sizes[0]} bytes from the floor and ${sizes[1]} from us.`,
  ];
  if (median(each(floor, "server_busy")) < SATURATED) {
    notes.push("The floor did not get its whole core, so these ratios are not to be trusted.");
  }
  return `${table(rows)}\n\n${notes.join(" ")}`;
}

/** `limits` holds, by contender, the most that it may cost as a multiple of the floor. */
function againstFloor(rooms, limits) {
  return {
    title: `CPU a move against the floor, at ${fixed(rooms)} rooms`,
    async run(rig, options) {
      const results = await interleave(await floorAndStores(rig, rooms), options);
      const checks = Object.entries(limits).map(([name, limit]) => {
        const ratio = median(costRatios(results[name], results.Floor));
        return `${name}, times the floor ${verdict(ratio, "at most", limit)}`;
      });
      return { results, checks, markdown: report(results, "Floor") };
    },
  };
}

export const cost = againstFloor(500, { "Memory store": 1.6, SQLite: 2.2 });

export const crowd = againstFloor(5000, {});

export const peers = {
  title: "CPU a move beside Colyseus and boardgame.io, at 500 rooms",
  async run(rig, options) {
    const rooms = 500;
    const colyseusRuns = Number.parseInt(process.versions.node, 10) >= 20;
    const contenders = await floorAndStores(rig, rooms);
    if (colyseusRuns) contenders.push(await peer(rig, "Colyseus", "colyseus", rooms));
    contenders.push(await peer(rig, "boardgame.io", "boardgame", rooms));
    const results = await interleave(contenders, options);

    const skipped = colyseusRuns ? "" : ` Colyseus was skipped: it needs Node.js 20, and this is ${process.version}.`;
    const svg = chart(
      "Server CPU for one move shown to both players",
      `Shorter is better. ${rooms} rooms on one core. Bars are medians of ${options.rounds} rounds; lines span all rounds.`,
      Object.entries(results).map(([name, rounds]) => ({ ...LOOKS[name], costs: each(rounds, "cpu_us_per_move") })),
    );
    return { results, markdown: report(results, "SQLite") + skipped, svg };
  },
};
