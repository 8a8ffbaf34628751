// The Redis URL, and what a node says about the Redis that it finds.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createConnection } from "node:net";
import { join } from "node:path";
import { describe, test } from "node:test";
import { play, startGame } from "../support/client.js";
import { freePort } from "../support/ports.js";
import { refusalToStart, withSanitizerOption } from "../support/process.js";
import { startRedis } from "../support/redis.js";
import { http, untilStatus } from "../support/requests.js";
import { defer, root, startServer } from "../support/server.js";
import { until } from "../support/wait.js";

const PASSWORD = "s3cret/p@ss:word";
const SETTINGS = /appendonly|appendfsync|maxmemory-policy/g;
const urlOf = ({ port }, user, password) => `redis://${user}:${encodeURIComponent(password)}@127.0.0.1:${port}`;

/** The user that docs/scaling.md recommends, as words for Redis's command line. */
const documentedUser = /^ACL SETUSER (.+)$/m
  .exec(readFileSync(join(root, "docs/scaling.md"), "utf8"))[1]
  .replace("PASSWORD", PASSWORD)
  .split(" ");
const onlyUser = (rules) => ["--user", "default", "off", "--user", ...rules];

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
    "the documented ACL": [documentedUser[0], onlyUser(documentedUser)],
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

  test("the documented ACL is enough for two nodes, a history, and listing and deleting rooms", async (t) => {
    const redis = await startRedis(t, { config: onlyUser(documentedUser) });
    const token = "an-admin-token-for-the-tests";
    const headers = { Authorization: `Bearer ${token}` };
    const flags = ["--store", `${urlOf(redis, documentedUser[0], PASSWORD)}/1`, "--admin-token", token];
    const [a, b] = await Promise.all([startServer(t, flags), startServer(t, flags)]);
    const { x, o, room } = await startGame(t, a, { variant: "classic" }, b);
    await play({ x, o }, [0, 3, 1, 4, 2]);
    assert.equal((await http(b, `/api/rooms/${room}/games`)).json.games.length, 1);
    assert.equal((await http(b, "/admin/rooms", { headers })).json.rooms[0].room, room);
    assert.equal((await http(b, `/admin/rooms/${room}`, { method: "DELETE", headers })).status, 204);
    assert.equal(await x.closed, 1008);
    assert.doesNotMatch(a.logs + b.logs, / error: /);
  });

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

  test("a Redis in cluster mode ends the start, whether or not it has its slots", async (t) => {
    const redis = await startRedis(t, { config: ["--cluster-enabled", "yes", "--cluster-port", await freePort()] });
    const cause = /cluster mode, which is not supported/;
    assert.match(await refusalToStart(t, ["--store", redis.url]), cause);
    await redis.cli("cluster", "addslotsrange", "0", "16383");
    await until("it serves", async () => /cluster_state:ok/.test(await redis.cli("cluster", "info")));
    for (const url of [redis.url, `${redis.url}/1`]) assert.match(await refusalToStart(t, ["--store", url]), cause);
  });

  test("a user who lacks channels, keys or commands is told which", async (t) => {
    for (const [right, cause] of [
      ["&ttt:1:*", /no right to our channels: add &ttt:1:\* to its ACL/],
      ["~ttt:1:*", /lacks a right.*key/],
      ["+@all", /lacks a right.*script/],
    ]) {
      const redis = await startRedis(t, { config: onlyUser(documentedUser.filter((rule) => rule !== right)) });
      assert.match(await refusalToStart(t, ["--store", urlOf(redis, documentedUser[0], PASSWORD)]), cause);
    }
  });

  for (const [how, config, url] of [
    ["with", ["--requirepass", PASSWORD], (redis) => urlOf(redis, "", PASSWORD)],
    ["without", [], (redis) => redis.url],
  ]) {
    test(`a Redis at maxclients is named as that, ${how} a password`, async (t) => {
      const redis = await startRedis(t, { config: ["--maxclients", "1", ...config] });
      // It has room for the node's first connection and not its second, and then for neither.
      assert.match(await refusalToStart(t, ["--store", url(redis)]), /maxclients/);
      const occupant = createConnection({ host: "127.0.0.1", port: redis.port });
      defer(t, () => occupant.destroy());
      occupant.write("PING\r\n");
      await once(occupant, "data");
      assert.match(await refusalToStart(t, ["--store", url(redis)]), /maxclients/);
    });
  }

  test("a name look-up that takes 5 s, as with a dead first name server, is waited for", async (t) => {
    const redis = await startRedis(t);
    const slowHostsFile = "strace -D -f -o trace -P /etc/hosts -e inject=openat:delay_enter=5s".split(" ");
    const options = { wrapper: slowHostsFile, env: withSanitizerOption("detect_leaks=0") };
    const server = await startServer(t, ["--store", `redis://localhost:${redis.port}`], options);
    await assertPlays(t, server);
    assert.match(readFileSync(join(server.folder, "trace"), "utf8"), /DELAYED/);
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
