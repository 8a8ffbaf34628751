// What a stranger notices while one address does its worst, under the default limits.
import { once } from "node:events";
import { get } from "node:http";
import { createConnection, createServer } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { fixed, KIB, median, table, verdict } from "../figures.js";
import { LOADS } from "../neighbours/loads.js";
import { Player } from "../neighbours/player.js";

const STRANGER_ADDRESS = "127.0.0.2";
const PROBE_ADDRESS = "127.0.0.3";
const MOVE_INTERVAL_MS = 40;
const PROBE_INTERVAL_MS = 200;
/** 400 kbit/s. */
const SLOW_LINK = { bytes: 2500, everyMs: 50 };

/** @param {() => Promise<unknown>} action */
async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/**
 * The times that `measure` gives over `seconds`, and at least one. It gives nothing for a try that does not count.
 * @param {number} seconds @param {number} intervalMs @param {() => Promise<number | undefined>} measure
 */
async function sample(seconds, intervalMs, measure) {
  const times = [];
  const end = performance.now() + seconds * 1000;
  for (; performance.now() < end; await delay(intervalMs)) {
    const time = await measure();
    if (time !== undefined) times.push(time);
  }
  if (times.length === 0) throw new Error("nothing could be measured");
  return times;
}

/** Times a move if it is the player's turn, and asks for another game after one ends. @param {Player} player */
async function timeMove(player) {
  const { status, turn, you } = player.state;
  if (status === "finished") await player.insist({ type: "new_game" });
  if (status !== "playing" || (you !== "both" && turn !== you)) return undefined;
  return timed(() => player.insist(player.nextRequest()));
}

/** On a new connection, as an orchestrator's probe is. @param {number} port */
function timeProbe(port) {
  return timed(async () => {
    const options = { host: "127.0.0.1", port, path: "/healthz", localAddress: PROBE_ADDRESS, agent: false };
    const [response] = await once(get(options), "response");
    if (response.resume().statusCode !== 200) throw new Error(`/healthz gave ${response.statusCode}`);
  });
}

/** A player whose connection reads from the server at 400 kbit/s. @param {number} port */
async function slowReader(port) {
  const relay = createServer((near) => {
    const onread = {
      buffer: Buffer.alloc(SLOW_LINK.bytes),
      callback(/** @type {number} */ size, /** @type {Uint8Array} */ bytes) {
        near.write(Buffer.from(bytes.subarray(0, size)));
        setTimeout(() => far.resume(), (SLOW_LINK.everyMs * size) / SLOW_LINK.bytes);
        return false;
      },
    };
    const far = createConnection({ host: "127.0.0.1", port, localAddress: STRANGER_ADDRESS, onread });
    far.on("error", () => {}).on("close", () => near.destroy());
    near.on("error", () => {}).on("close", () => far.destroy());
    near.pipe(far);
    relay.close();
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  return Player.connect(/** @type {import("node:net").AddressInfo} */ (relay.address()).port, STRANGER_ADDRESS);
}

/** @param {import("../rig.js").Rig} rig @param {string} name @param {number} seconds */
async function measure(rig, name, seconds) {
  const load = LOADS[name];
  const server = await rig.limitedServer(load.flags, load.openFiles);
  const port = Number(new URL(server.url).port);
  const isSlow = load.victim === "slow reader";
  const victim = load.victim && (await (isSlow ? slowReader(port) : Player.connect(port, STRANGER_ADDRESS)));
  await victim?.enter({ type: "create" });
  await rig.hostile(name, port, victim?.seat.room ?? "");
  await delay(seconds * 300);

  // Unless the load is aimed at a player, the stranger arrives and starts a game only once it is under way.
  const arrive = async () => (await Player.connect(port, STRANGER_ADDRESS)).enter({ type: "create", opponent: "self" });
  const stranger = victim && !isSlow ? victim : await arrive();
  const [moves, probes, lags] = await Promise.all([
    sample(seconds, MOVE_INTERVAL_MS, () => timeMove(stranger)),
    sample(seconds, PROBE_INTERVAL_MS, () => timeProbe(port)),
    victim && isSlow ? sample(seconds * 2, 0, () => timed(() => victim.insist({ type: "ping" }))) : [0],
  ]);
  victim?.socket.terminate();
  const peak_mib = server.peakResidentBytes() / KIB / KIB;
  const stop_ms = await timed(() => server.stop("SIGTERM"));
  await rig.clear();
  return { move_ms: median(moves), probe_ms: Math.max(...probes), lag_ms: Math.max(...lags), peak_mib, stop_ms };
}

export const neighbours = {
  title: "Beside a hostile neighbour",
  /** @param {import("../rig.js").Rig} rig @param {{seconds: number, loads?: string[]}} options */
  async run(rig, { seconds, loads = Object.keys(LOADS) }) {
    /** @type {Record<string, Awaited<ReturnType<typeof measure>>>} */
    const results = {};
    for (const name of loads) {
      if (!Object.hasOwn(LOADS, name)) throw new Error(`there is no load "${name}"; there are ${Object.keys(LOADS)}`);
      results[name] = await measure(rig, name, seconds * 2.5).catch((error) => {
        throw new Error(`beside the load "${name}": ${error.message}`);
      });
    }
    const rows = Object.entries(results).map(([name, result]) => ({
      "what one address does": LOADS[name].title,
      "a stranger's median move, ms": fixed(result.move_ms, 1),
      "slowest `/healthz`, ms": fixed(result.probe_ms),
      "peak memory, MiB": fixed(result.peak_mib),
      "SIGTERM to exit, s": fixed(result.stop_ms / 1000, 1),
    }));
    const checks = Object.entries(results).flatMap(([name, result]) => [
      `${name}, ms a move ${verdict(result.move_ms, "under", 50)}`,
      `${name}, peak MiB ${verdict(result.peak_mib, "under", 100)}`,
      `${name}, ms to exit ${verdict(result.stop_ms, "under", 3000)}`,
    ]);
    const lag = results.slow && fixed(results.slow.lag_ms / 1000, 1);
    const caption = lag ? `\n\nThe player at 400 kbit/s stayed connected, and was at most ${lag} s behind.` : "";
    return { results, checks, markdown: table(rows) + caption };
  },
};
