// The Redis URL, and what a node says about the Redis that it finds.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { play, startGame } from "../support/client.js";
import { freePort } from "../support/ports.js";
import { refusalToStart } from "../support/process.js";
import { startRedis } from "../support/redis.js";
import { http, untilStatus } from "../support/requests.js";
import { startServer } from "../support/server.js";

const PASSWORD = "s3cret/p@ss:word";
const SETTINGS = /appendonly|appendfsync|maxmemory-policy/g;
const urlOf = ({ port }, user, password) => `redis://${user}:${encodeURIComponent(password)}@127.0.0.1:${port}`;

async function assertPlays(t, server) {
  const game = await startGame(t, server);
  assert.deepEqual((await play(game, [4, 0])).moves, [4, 0]);
  return game;
}

/** All that a node logs, from its start through a game to its stop, on a Redis with this `config`. */
async function logsWith(t, config) {
  const server = await startServer(t, ["--store", (await startRedis(t, { config })).url]);
  await assertPlays(t, server);
  await server.stop();
  return server.logs;
}

describe("connecting to Redis", { concurrency: 4 }, () => {
  const logins = {
    "a password": ["", ["--requirepass", PASSWORD]],
    "a user who may touch only our keys": [
      "game",
      ["--user", "default", "off", "--user", "game", "on", `>${PASSWORD}`, "~ttt:1:*", "&ttt:1:*", "+@all", "-@admin"],
    ],
  };
  for (const [login, [user, config]] of Object.entries(logins)) {
    test(`it logs in with ${login}, again after a restart, and never shows the password`, async (t) => {
      const redis = await startRedis(t, { config });
      const server = await startServer(t, ["--store", urlOf(redis, user, PASSWORD), "--log-level", "debug"]);
      const { room } = await assertPlays(t, server);
      await redis.kill();
      await untilStatus(server, "/readyz", 503);
      await redis.start();
      await untilStatus(server, `/api/rooms/${room}`, 200);
      const { body } = await http(server, "/metrics");
      await server.stop();
      assert.doesNotMatch(server.logs + body, /s3cret/);
    });
  }

  test("a Redis that cannot be used ends the start with the cause, and without the password", async (t) => {
    const redis = await startRedis(t, { config: ["--requirepass", PASSWORD] });
    const causes = [
      [urlOf(redis, "", "s3cret-but-wrong"), /authentication failed/],
      [redis.url, /auth/i],
      [`${urlOf(redis, "", PASSWORD)}/99`, /DB index|database/],
      [`${urlOf(redis, "", PASSWORD)}/first`, /store|database/],
      [urlOf({ port: await freePort() }, "", PASSWORD), /refused/i],
      [urlOf({ port: "port" }, "", PASSWORD), /store|redis/i],
      [urlOf(redis, "", PASSWORD).replace("redis:", "reds:"), /store/],
    ];
    for (const [url, cause] of causes) {
      const line = await refusalToStart(t, ["--store", url]);
      assert.match(line, cause);
      assert.doesNotMatch(line, /s3cret/);
    }
  });

  test("keys have a prefix and stay in the URL's database, apart from nodes on another", async (t) => {
    const redis = await startRedis(t);
    const [ours, theirs] = await Promise.all([3, 4].map((db) => startServer(t, ["--store", `${redis.url}/${db}`])));
    const { room } = await assertPlays(t, ours);
    assert.equal((await http(theirs, `/api/rooms/${room}`)).status, 404);
    assert.equal(await redis.cli("-n", "0", "dbsize"), "0");
    const keys = await redis.cli("-n", "3", "keys", "*");
    assert.match(keys, new RegExp(room));
    for (const key of keys.split("\n")) assert.match(key, /^ttt:1:/);

    await redis.restart();
    await untilStatus(ours, `/api/rooms/${room}`, 200);
  });

  test("a Redis that keeps the promise draws no warning", async (t) => {
    assert.doesNotMatch(await logsWith(t, []), /warn/i);
  });

  const risks = {
    appendonly: ["--appendonly", "no"],
    appendfsync: ["--appendfsync", "everysec"],
    "maxmemory-policy": ["--maxmemory", "100mb", "--maxmemory-policy", "allkeys-lru"],
  };
  for (const [setting, config] of Object.entries(risks)) {
    test(`a risky ${setting} draws a warning that names it, and play goes on`, async (t) => {
      const warnings = (await logsWith(t, config)).split("\n").filter((line) => /warn/i.test(line));
      assert.deepEqual([...new Set(warnings.join().match(SETTINGS))], [setting]);
    });
  }

  test("where CONFIG is forbidden it says that it could not check, and play goes on", async (t) => {
    assert.match(await logsWith(t, ["--rename-command", "CONFIG", ""]), /CONFIG/);
  });
});
