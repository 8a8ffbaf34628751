import assert from "node:assert/strict";
import test from "node:test";
import { connect, enter, play, startGame } from "../support/client.js";
import { assertRefusesToStart } from "../support/process.js";
import { runProgram } from "../support/program.js";
import { startRedis } from "../support/redis.js";
import { binary, startServer } from "../support/server.js";
import { until } from "../support/wait.js";
import { ANY_PORT } from "./operator.js";

const TIME = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z`;
const PASSWORD = "correct-horse-battery";
const LONG_GAME = [0, 1, 2, 4, 3, 5, 7, 6, 8, 0, 1, 2];

async function linesAfterStopping(server) {
  await server.stop();
  return server.logs.split("\n").slice(0, -1);
}

const readers = {
  text: (line) => new RegExp(`^(?<time>${TIME}) (?<level>[a-z]+): (?<message>.+)$`).exec(line).groups,
  json: (line) => JSON.parse(line),
};

for (const [format, read] of Object.entries(readers)) {
  test(`${format} logs tell of the start, the activity and the stop`, async (t) => {
    const store = 'sqlite:two\nlines and a ".db';
    const server = await startServer(t, ["--log-format", format, "--store", store], { env: { TZ: "XXX-9" } });
    await play(await startGame(t, server), LONG_GAME);
    const entries = (await linesAfterStopping(server)).map(read);
    for (const { time, level } of entries) {
      assert.match(time, new RegExp(`^${TIME}$`));
      assert.ok(Math.abs(Date.parse(time) - Date.now()) < 3_600_000, `${time} is not UTC`);
      assert.equal(level, "info");
    }
    const [started, stopping, activity, stopped, ...more] = entries.map((entry) => entry.message);
    assert.match(started, new RegExp(`started on port ${server.port}: store sqlite:two\\slines and a "\\.db`));
    assert.match(stopping, /SIGTERM.* 2 connections/);
    assert.match(activity, /\bmoves=12\b/);
    assert.deepEqual([stopped, more], ["stopped", []]);
  });
}

test("a failure to start is JSON too, if JSON was asked for", async (t) => {
  for (const fault of ["--store=sqlite:missing/games.db", "--max-rooms=many"]) {
    const result = await runProgram(t, [binary, ...ANY_PORT, "--log-format=json", fault]);
    assertRefusesToStart(result);
    assert.equal(JSON.parse(result.stderr).level, "error");
  }
});

test("at the warn level a good run says nothing", async (t) => {
  const server = await startServer(t, ["--log-level", "warn"]);
  await play(await startGame(t, server), LONG_GAME);
  assert.deepEqual(await linesAfterStopping(server), []);
});

test("even at the trace level, moves and refusals add no lines", async (t) => {
  const countLines = async (cells, refusals) => {
    const server = await startServer(t, ["--log-level", "trace"]);
    const game = await startGame(t, server);
    for (let count = 0; count < refusals; count++) await game.o.request({ type: "move", cell: count });
    await play(game, cells);
    return (await linesAfterStopping(server)).length;
  };
  assert.equal(await countLines(LONG_GAME, 20), await countLines([0, 3, 1, 4, 2], 0));
});

test("even at the trace level, no token or name is logged", async (t) => {
  const admin = "admin-token-0123456789abcdef";
  const server = await startServer(t, ["--log-level", "trace", "--admin-token", admin]);
  const [own, wrong, name] = ["own-token-0123456789abcdef", "wrong-token-0123456789abcdef", "Private Person"];
  const x = await enter(t, server, { type: "create", name });
  const o = await enter(t, server, { type: "join", room: x.room, token: own });
  const stranger = await connect(t, server);
  stranger.send(`{"type":"resume","token":"${x.token}"`);
  await stranger.request({ type: "resume", room: x.room, token: wrong });
  await stranger.request({ type: "resume", room: x.token, token: x.room });
  await stranger.request({ type: "resume", room: x.room, token: x.token });
  await fetch(`${server.url}/api/rooms/${x.token}?token=${own}`);
  for (const token of [admin, wrong]) {
    await fetch(`${server.url}/admin/rooms`, { headers: { Authorization: `Bearer ${token}` } });
  }
  await o.request({ type: "resign" });
  await server.stop();
  assert.match(server.logs, new RegExp(`room ${x.room} finished`));
  for (const secret of [x.token, own, wrong, admin, name]) assert.ok(!server.logs.includes(secret), server.logs);
});

test("an outage of Redis is logged once each way, without the password", async (t) => {
  const redis = await startRedis(t, { config: ["--requirepass", PASSWORD] });
  const env = { TTT_STORE: `redis://default:${PASSWORD}@127.0.0.1:${redis.port}/1` };
  const server = await startServer(t, ["--log-level", "trace"], { env });
  const client = await connect(t, server);
  await redis.kill();
  for (let count = 0; count < 3; count++) assert.equal((await client.request({ type: "create" })).code, "unavailable");
  const { code } = await runProgram(t, [binary, "--healthcheck", "--host", "127.0.0.1", "--port", server.port]);
  assert.equal(code, 1);
  await redis.start();
  await until("the server is ready", async () => (await fetch(`${server.url}/readyz`)).ok);
  await server.stop();
  assert.deepEqual(server.logs.match(/\w+: store \w+(?=: redis:)/g), [
    "error: store unavailable",
    "info: store recovered",
  ]);
  assert.ok(!server.logs.includes(PASSWORD), server.logs);
});

test("a failure to start does not repeat a password or the admin token", async (t) => {
  const { port } = await startRedis(t, { config: ["--requirepass", "another"] });
  for (const flags of [
    ["--store", `redis://:${PASSWORD}@127.0.0.1:${port}`],
    ["--store", `redis://:${PASSWORD}/#@127.0.0.1:${port}`],
    ["--store", `rediss://:${PASSWORD}@127.0.0.1:${port}`],
    ["--store", `postgres://ada:${PASSWORD}@127.0.0.1:${port}`],
    ["--store", `host=127.0.0.1 password=${PASSWORD}`],
    ["--store", `ada:${PASSWORD}@127.0.0.1://`],
    ["--admin-token", PASSWORD],
    ["--admin-token", `${PASSWORD}\t${PASSWORD}`],
    [`--admin-token ${PASSWORD}`],
    ["--no-names", `${PASSWORD}-staple`],
    [`--stor=redis://:${PASSWORD}@127.0.0.1:${port}`],
    [`redis://:${PASSWORD}@127.0.0.1:${port}`],
  ]) {
    const result = await runProgram(t, [binary, ...ANY_PORT, ...flags]);
    assertRefusesToStart(result);
    assert.ok(!result.stderr.includes(PASSWORD), result.stderr);
  }
});
