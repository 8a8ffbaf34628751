// What connections hold, and whether anything piles up as they come and go.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { closedLoop, paced, under } from "../contenders.js";
import { each, fixed, KIB, MB, total, verdict } from "../figures.js";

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
    const markdown =
      `With ${fixed(CONNECTIONS)} playing, a connection takes ${fixed(kibEach(results["Memory store"]), 2)} KiB in memory ` +
      `and ${fixed(kibEach(results.SQLite), 2)} KiB on SQLite, besides the kernel's buffers.`;
    const checks = Object.entries(results).map(
      ([name, result]) => `${name}, KiB a connection ${verdict(kibEach(result), "at most", 7)}`,
    );
    return { results, checks, markdown };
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
    const describe = (what, key) => {
      const third = SOAK_SAMPLES / 3;
      const [middle, last] = [1, 2].map((part) =>
        Math.max(...each(results, key).slice(part * third, (part + 1) * third)),
      );
      checks.push(`${what}, % growth ${verdict((last / middle - 1) * 100, "at most", LEVEL_GROWTH_PERCENT)}`);
      return `${what} went from ${fixed(middle / MB, 1)} to ${fixed(last / MB, 1)} MB`;
    };
    const markdown =
      `${fixed(total(results, "rooms_opened"))} rooms came and expired in ${fixed(total(results, "seconds"))} s. From the middle third's ` +
      `peak to the last's, ${describe("memory", "resident_bytes")}, and ${describe("the database", "database_bytes")}.`;
    return { results, checks, markdown };
  },
};
