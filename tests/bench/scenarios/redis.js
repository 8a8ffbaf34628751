// The Redis store, with one node and with two. With two, the players of every room are on different nodes.
import { execFileSync } from "node:child_process";
import { Contender, closedLoop, floorOf, interleave } from "../contenders.js";
import { costRatios, fixed, median, table } from "../figures.js";

const ROOMS = 500;
/** Enough that Redis's own buffers are a small part of the growth. */
const ROOMS_TO_WEIGH = 2500;
const NODE_COUNTS = [1, 2];

function usedMemory(redis) {
  const info = execFileSync("redis-cli", ["-h", "127.0.0.1", "-p", redis.port, "info", "memory"], { encoding: "utf8" });
  return Number(/^used_memory:(\d+)/m.exec(info)[1]);
}

/** Redis is the first of the contender's servers. */
async function cluster(rig, redis, nodeCount, rooms) {
  const nodes = [];
  while (nodes.length < nodeCount) nodes.push(await rig.server(redis.url));
  return new Contender(nodeCount, [redis, ...nodes], await rig.generator(nodes, closedLoop(rooms))).warmUp();
}

async function bytesPerRoom(rig, nodeCount) {
  const redis = await rig.redis();
  const empty = usedMemory(redis);
  await cluster(rig, redis, nodeCount, ROOMS_TO_WEIGH);
  const bytes = (usedMemory(redis) - empty) / ROOMS_TO_WEIGH;
  await rig.clear();
  return bytes;
}

export const redis = {
  title: `The Redis store, syncing every write, at ${ROOMS} rooms`,
  async run(rig, options) {
    const bytes = {};
    for (const count of NODE_COUNTS) bytes[count] = await bytesPerRoom(rig, count);
    const clusters = [];
    for (const count of NODE_COUNTS) clusters.push(await cluster(rig, await rig.redis(), count, ROOMS));
    const rounds = await interleave([await floorOf(rig, closedLoop(ROOMS), clusters[0]), ...clusters], options);

    const rows = NODE_COUNTS.map((count) => {
      const redisCosts = rounds[count].map((round) => round.cpu_us_per_move_by_server[0]);
      const nodeCosts = rounds[count].map((round, index) => round.cpu_us_per_move - redisCosts[index]);
      return {
        nodes: count,
        "nodes' CPU µs a move": fixed(median(nodeCosts)),
        "Redis's": fixed(median(redisCosts)),
        "both, times the floor": fixed(median(costRatios(rounds[count], rounds.Floor)), 1),
        "Redis's bytes a room": fixed(bytes[count]),
      };
    });
    return { results: { rounds, bytes_per_room: bytes }, markdown: table(rows) };
  },
};
