// Ports for programs that cannot pick their own. They lie below those given out for port 0, and each test
// process has a block to itself, so a port stays free while its program is down.
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

const BLOCK_SIZE = 200;
let block;
let taken = 0;

/** Null if the port is in use. */
async function listen(port) {
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
    return server;
  } catch (error) {
    if (error.code === "EADDRINUSE") return null;
    throw error;
  }
}

/** Listening on a block's first port, until the process ends, is the claim to it. */
async function claimBlock() {
  for (;;) {
    const first = randomInt(50, 160) * BLOCK_SIZE;
    if ((await listen(first))?.unref()) return first;
  }
}

/** A loopback port that nothing listens on, and that no other test will be given. */
export async function freePort() {
  block ??= claimBlock();
  const first = await block;
  while (++taken < BLOCK_SIZE) {
    const port = first + taken;
    const probe = await listen(port);
    if (!probe) continue;
    await once(probe.close(), "close");
    return port;
  }
  throw new Error("this test file has used all of its ports");
}
