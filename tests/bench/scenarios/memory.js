// What connections hold, and whether anything piles up as they come and go.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { closedLoop, paced, under } from "../contenders.js";
import { each, fixed, KIB, MB, table, verdict } from "../figures.js";

const CONNECTIONS = 10_000;

export const connections = {
  title: `Resident memory with ${fixed(CONNECTIONS)} playing connections`,
  async run(rig) {
    const results = {};
    for (const name of ["Memory store", "SQLite"]) {
      const server = await rig.server(name === "SQLite" ? rig.sqliteStore() : "memory");
      const idle = server.residentBytes();
      await under(rig, name, [server], closedLoop(CONNECTIONS / 2));
      results[name] = { idle_bytes: idle, playing_bytes: server.residentBytes() };
      await rig.clear();
    }
    const kibEach = ({ idle_bytes, playing_bytes }) => (playing_bytes - idle_bytes) / CONNECTIONS / KIB;
    const rows = Object.entries(results).map(([name, result]) => ({
      server: name,
      "MB at start": fixed(result.idle_bytes / MB, 1),
      "MB playing": fixed(result.playing_bytes / MB, 1),
      "KiB a connection": fixed(kibEach(result), 2),
    }));
    const checks = Object.entries(results).map(
      ([name, result]) => `${name}, KiB a connection ${verdict(kibEach(result), "at most", 7)}`,
    );
    return { results, checks, markdown: table(rows) };
  },
};

const SOAK_SAMPLES = 30;
/** Rooms live for this share of the soak, so that expiry has long caught up by the middle third. */
const ROOM_LIFETIME_SHARE = 1 / 20;
const LEVEL_GROWTH_PERCENT = 5;

const bytesIn = (folder) => readdirSync(folder).reduce((sum, file) => sum + statSync(join(folder, file)).size, 0);

export const soak = {
  title: "Rooms and connections coming and going, on SQLite",
  async run(rig, { soakSeconds }) {
    const folder = rig.folder();
    const lifetime = Math.ceil(soakSeconds * ROOM_LIFETIME_SHARE);
    const server = await rig.server(`sqlite:${join(folder, "soak.db")}`, ["--room-ttl-seconds", lifetime]);
    const contender = await under(rig, "SQLite", [server], [...paced(500, 2000), "--churn", 1]);
    const results = [];
    while (results.length < SOAK_SAMPLES) {
      const round = await contender.play(soakSeconds / SOAK_SAMPLES);
      results.push({ ...round, resident_bytes: server.residentBytes(), database_bytes: bytesIn(folder) });
    }

    const checks = [];
    const row = (what, key) => {
      const third = SOAK_SAMPLES / 3;
      const peaks = [0, 1, 2].map((part) => Math.max(...each(results, key).slice(part * third, (part + 1) * third)));
      const growth = (peaks[2] / peaks[1] - 1) * 100;
      checks.push(`${what}, % growth ${verdict(growth, "at most", LEVEL_GROWTH_PERCENT)}`);
      return {
        "peak MB": what,
        "first third": fixed(peaks[0] / MB, 1),
        "middle third": fixed(peaks[1] / MB, 1),
        "last third": fixed(peaks[2] / MB, 1),
        "% growth, middle to last": fixed(growth, 1),
      };
    };
    const total = (key) => each(results, key).reduce((sum, part) => sum + part);
    const caption =
      `In ${fixed(total("seconds"))} s, ${fixed(total("rooms_opened"))} rooms were opened, each for one game on two ` +
      `new connections, and ${fixed(total("moves"))} moves played. Empty rooms expired after ${lifetime} s.`;
    const rows = [row("Resident memory", "resident_bytes"), row("Database and its log", "database_bytes")];
    return { results, checks, markdown: `${table(rows)}\n\n${caption}` };
  },
};
