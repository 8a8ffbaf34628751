// How soon the server listens, with an empty store and with a full one.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { closedLoop, under } from "../contenders.js";
import { each, fixed, MB, median, verdict } from "../figures.js";

const STORED_ROOMS = 1_000_000;
/** Long enough for the first sweeps for expired rooms to have run. */
const IDLE_MS = 3000;

async function timedStart(rig, store) {
  const start = performance.now();
  const server = await rig.server(store);
  return { server, milliseconds: performance.now() - start };
}

/** Plays in one room, then copies its row. Hexadecimal digits make valid room codes. */
async function fill(rig, file) {
  const server = await rig.server(`sqlite:${file}`);
  const { generator } = await under(rig, "one room", [server], closedLoop(1));
  await generator.stop();
  await server.stop("SIGTERM");
  const copy = `
    PRAGMA cache_size = -500000;
    WITH model AS MATERIALIZED (SELECT * FROM records WHERE lane != 0)
    INSERT INTO records
      SELECT substr(key, 1, length(key) - 8) || printf('%08X', copy.value), revision, lane, at, body
      FROM generate_series(2, ${STORED_ROOMS}) AS copy, model;
    SELECT count(*) FROM records WHERE lane != 0;`;
  const rooms = Number(execFileSync("sqlite3", [file, copy], { encoding: "utf8" }));
  if (rooms !== STORED_ROOMS) throw new Error(`the database holds ${rooms} rooms`);
}

async function requireLastCopy(server) {
  const response = await fetch(`${server.url}/api/rooms/${STORED_ROOMS.toString(16).padStart(8, "0")}`);
  if (!response.ok) throw new Error(`a copied room does not load: ${await response.text()}`);
}

export const start = {
  title: "Start-up on SQLite",
  async run(rig, { rounds }) {
    const file = join(rig.folder(), "full.db");
    await fill(rig, file);
    const starts = [];
    while (starts.length < rounds) {
      const empty = await timedStart(rig, rig.sqliteStore());
      await empty.server.stop();
      const full = await timedStart(rig, `sqlite:${file}`);
      await full.server.stop();
      starts.push({ empty_ms: empty.milliseconds, full_ms: full.milliseconds });
    }
    const server = await rig.server(`sqlite:${file}`);
    await requireLastCopy(server);
    await delay(IDLE_MS);
    const results = { starts, idle_bytes: server.residentBytes(), database_bytes: statSync(file).size };

    const [empty, full] = ["empty_ms", "full_ms"].map((key) => median(each(starts, key)));
    const idle = results.idle_bytes / MB;
    const markdown =
      `The server listens after ${fixed(empty)} ms on a new database, and ${fixed(full)} ms on a cached file of ` +
      `${fixed(STORED_ROOMS)} rooms and ${fixed(results.database_bytes / MB)} MB, beside which it idles in ${fixed(idle)} MB of memory.`;
    const checks = [
      `ms to listening on a new database ${verdict(empty, "under", 100)}`,
      `ms to listening on a full one ${verdict(full, "under", 2000)}`,
      `idle MB ${verdict(idle, "under", 50)}`,
    ];
    return { results, checks, markdown };
  },
};
