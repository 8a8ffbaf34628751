// Rooms that nobody uses leave nothing on the disk. When they go is tested in virtual time, in the unit tests.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { connect } from "../support/client.js";
import { sqlite } from "../support/process.js";
import { metric, pipeline, times } from "../support/requests.js";
import { startServer } from "../support/server.js";
import { until } from "../support/wait.js";

test("expired rooms leave nothing in memory or in the database", async (t) => {
  const server = await startServer(t, ["--room-ttl-seconds", "1", "--no-rate-limits"]);
  const hosts = await Promise.all(times(20, () => connect(t, server)));
  const unjoined = [{ type: "create" }, { type: "leave" }];
  const finished = [{ type: "create", opponent: "self" }, { type: "resign" }, { type: "leave" }];
  const requests = times(25, () => [...unjoined, ...finished]).flat();
  const replies = (await Promise.all(hosts.map((host) => pipeline(host, requests)))).flat();
  assert.equal(replies.filter((reply) => reply.type === "joined").length, 1000);

  await until("no room is stored", async () => (await metric(server, "ttt_rooms")) === 0);
  await until("no room is in memory", async () => (await metric(server, "ttt_rooms_loaded")) === 0);
  await server.stop();
  const rows = "SELECT (SELECT count(*) FROM records WHERE length(key) = 8) + (SELECT count(*) FROM history)";
  assert.equal(await sqlite(join(server.folder, "tictactoe.db"), rows), "0");
});
