// Stands between a node and a real Redis, to make that Redis behave as other versions and slow disks do.
import { once } from "node:events";
import { createConnection, createServer } from "node:net";
import { defer } from "./server.js";

/**
 * Resolves to `{url, links}`. `links` has a `{toRedis, heard}` for each connection, in the order made: pausing
 * `toRedis` holds back Redis's answers, and `heard` is all that it has passed on from Redis.
 * `rewrite` may change the text that the node sends.
 */
export async function startRedisRelay(t, redis, rewrite = (text) => text) {
  const links = [];
  const relay = createServer((toNode) => {
    const toRedis = createConnection({ host: "127.0.0.1", port: redis.port });
    const link = { toRedis, heard: "" };
    links.push(link);
    toNode.on("data", (text) => toRedis.write(rewrite(text), "latin1"));
    toRedis.on("data", (text) => {
      link.heard += text;
      toNode.write(text, "latin1");
    });
    for (const [socket, other] of [
      [toNode, toRedis],
      [toRedis, toNode],
    ]) {
      socket.setEncoding("latin1").setNoDelay();
      socket.on("error", () => {}); // A close always follows.
      socket.on("close", () => other.destroy());
    }
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  defer(t, () => relay.close());
  return { url: `redis://127.0.0.1:${relay.address().port}`, links };
}
