// Upgrades from a real older release to the server in build/, on SQLite and rolling on Redis:
//
//   node tests/upgrade/check.js OLD_CHECKOUT/build/tictactoe-server
//
// The older release's example bots are taken from the same checkout.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { NODE_PATH, python, roomOf, stateOf } from "../api/bots.js";
import { connect, enter, play, startGame } from "../support/client.js";
import { assertError } from "../support/expect.js";
import { startLoad } from "../support/load.js";
import { refusalToStart, sqlite } from "../support/process.js";
import { runProgram, startProgram } from "../support/program.js";
import { startRedis } from "../support/redis.js";
import { http, times, untilStatus } from "../support/requests.js";
import { binary, startServer } from "../support/server.js";
import { until } from "../support/wait.js";
import { openMatches, viewOf } from "./matches.js";

/** What this release stores and the one before cannot read. Each release rewrites these two lists. */
const NEW_ROOMS = [
  { type: "create", variant: "three_marks" },
  { type: "create", variant: "ultimate" },
  { type: "match", variant: "ultimate" },
  { type: "create", opponent: "bot", level: "hard" },
  { type: "create", correspondence: true },
  { type: "create", clock: { initial_ms: 60_000, per_move: true } },
];
const NEW_REQUESTS = [{ type: "undo" }, { type: "react", reaction: "hello" }];

const oldBinary = resolve(process.argv[2] ?? "");
const oldExamples = resolve(oldBinary, "../../protocol/examples");
if (!process.argv[2] || !existsSync(oldBinary) || !existsSync(oldExamples)) {
  console.error("usage: node tests/upgrade/check.js OLD_CHECKOUT/build/tictactoe-server");
  process.exit(2);
}

const startOld = (t, flags) => startServer(t, ["--no-rate-limits", ...flags], { program: oldBinary });
const startNew = (t, flags) => startServer(t, ["--no-rate-limits", ...flags], { program: binary });

async function replace(node, signal) {
  await node.stop(signal);
  node.options.program = binary;
  await node.start();
  await untilStatus(node, "/readyz", 200);
}

/** The replies to every new feature, asked of `node`. The game in which some were asked must then go on. */
async function tryNewFeatures(t, node, opponentsNode) {
  const replies = [];
  for (const request of NEW_ROOMS) {
    const client = await connect(t, node);
    replies.push(await client.request(request));
    await client.close();
  }
  const game = await startGame(t, node, {}, opponentsNode);
  await play(game, [4, 0]);
  for (const request of NEW_REQUESTS) replies.push(await game.x.request(request));
  assert.deepEqual((await play(game, [8, 2])).moves, [4, 0, 8, 2]);
  return replies;
}

async function assertNewFeaturesWork(t, node, opponentsNode) {
  for (const reply of await tryNewFeatures(t, node, opponentsNode)) assert.notEqual(reply.type, "error", reply.message);
}

/** A room's history has every game that ended on the new server, once, and no game that was not played. */
async function assertHistories(t, matches, node) {
  let kept = 0;
  for (const { room, endings } of matches) {
    const { games } = (await http(node, `/api/rooms/${room}/games`)).json;
    const isKept = (ending) => ending.program === binary || games.some(({ game }) => game === ending.game);
    const summary = ({ game, moves }) => ({ game, moves });
    assert.deepEqual(games.map(summary), endings.filter(isKept).map(summary));
    kept += games.length;
  }
  assert.ok(kept > 0);
  t.diagnostic(`${matches.length} rooms, ${matches.flatMap((it) => it.endings).length} games, ${kept} in histories`);
}

/** A server that could not read a room would have moved it out of the lane of deadlines. */
async function assertFiled(matches, laneOf) {
  for (const { room, shown } of matches) assert.equal(await laneOf(room), shown.clock?.running ? "1" : "3", room);
}

function assertNoErrors(nodes) {
  for (const node of nodes) assert.doesNotMatch(node.logs, / (error|critical): |damaged/);
}

test("on Redis, three nodes are replaced one at a time under games of every kind", async (t) => {
  const redis = await startRedis(t);
  const nodes = await Promise.all(times(3, () => startOld(t, ["--store", redis.url])));
  const laneOf = async (room) => (await redis.cli("get", `ttt:1:r:${room}`)).split(" ")[1];
  const view = await viewOf(t, nodes[0]);
  const load = startLoad(t, nodes, 4, view);
  const matches = await openMatches(t, view, nodes[0], nodes[1]);
  for (const match of matches) await match.playOn();

  for (const [index, signal] of ["SIGTERM", "SIGKILL", "SIGKILL"].entries()) {
    const [node, next] = [nodes[index], nodes[(index + 1) % nodes.length]];
    await replace(node, signal);
    await load.advance(50);
    const hosts = index % 2 === 0 ? [node, next] : [next, node];
    for (const match of matches) await match.resumeOn([...hosts, nodes[(index + 2) % nodes.length]]);
    matches.push(...(await openMatches(t, view, ...hosts)));
    for (const match of matches) await match.playOn();
    await assertFiled(matches, laneOf);
    if (next.options.program !== oldBinary) continue;
    for (const reply of await tryNewFeatures(t, node, next)) assertError(reply, "unavailable");
  }

  for (const node of nodes) {
    const client = await connect(t, node);
    await until("the last old node's lease ends", async () => (await client.request(NEW_ROOMS[0])).type === "joined");
  }
  await assertNewFeaturesWork(t, nodes[0], nodes[1]);
  t.diagnostic(`beside them, ${await load.finish()} games, ${load.moves} moves and ${load.resumes} resumes`);
  await assertHistories(t, matches, nodes[0]);
  assertNoErrors(nodes);
});

test("on Redis, an old node and a new one see the same flag fall, and the same room deleted", async (t) => {
  const redis = await startRedis(t);
  const token = "an-admin-token-for-the-tests";
  const old = await startOld(t, ["--store", redis.url]);
  const current = await startNew(t, ["--store", redis.url, "--admin-token", token]);
  const { x, o, room } = await startGame(t, old, { clock: { initial_ms: 2000 } }, current);
  const { version } = await play({ x, o }, [4, 0]);
  for (const player of [x, o]) {
    const state = await player.stateWhere((state) => state.outcome);
    assert.deepEqual([state.version, state.outcome.reason], [version + 1, "timeout"]);
  }

  const deletion = { method: "DELETE", headers: { Authorization: `Bearer ${token}` } };
  assert.equal((await http(current, `/admin/rooms/${room}`, deletion)).status, 204);
  assert.equal(await o.closed, 1008);
  assertError(await x.request({ type: "sync" }), "room_not_found");
  assertNoErrors([old, current]);
});

test("on Redis, a history does not outlast a room that an old node expires", async (t) => {
  const redis = await startRedis(t);
  const old = await startOld(t, ["--store", redis.url, "--room-ttl-seconds", "1"]);
  const current = await startNew(t, ["--store", redis.url]);
  const host = await enter(t, current, { type: "create", opponent: "bot" });
  await host.request({ type: "resign" });
  assert.equal(await redis.cli("llen", `ttt:1:h:${host.room}`), "1");
  await host.close();
  await until("no key of the room is left", async () => !(await redis.cli("keys", "*")).includes(host.room));
  assertNoErrors([old, current]);
});

for (const signal of ["SIGTERM", "SIGKILL"]) {
  test(`on SQLite, the server is replaced after ${signal} under games of every kind`, async (t) => {
    const server = await startOld(t, []);
    const file = `${server.folder}/tictactoe.db`;
    const view = await viewOf(t, server);
    const load = startLoad(t, [server], 4, view);
    const matches = await openMatches(t, view, server, server);
    for (const match of matches) await match.playOn();
    await load.advance(500);
    const oldFormat = await sqlite(file, "PRAGMA user_version");
    const backup = await runProgram(t, [binary, "--backup", "before.db"], { cwd: server.folder });
    assert.equal(backup.code, 0, backup.stderr);
    const wentBack = await startOld(t, ["--store", `sqlite:${server.folder}/before.db`]);
    for (const match of matches) await match.assertShownBy(wentBack);

    await replace(server, signal);
    await assertFiled(matches, (room) => sqlite(file, `SELECT lane FROM records WHERE key = '${room}'`));
    for (const match of matches) await match.resumeOn([server]);
    for (const match of matches) await match.playOn();
    await assertNewFeaturesWork(t, server, server);
    t.diagnostic(`beside them, ${await load.finish()} games, ${load.moves} moves and ${load.resumes} resumes`);
    await assertHistories(t, matches, server);
    assertNoErrors([server]);

    await server.stop();
    if ((await sqlite(file, "PRAGMA user_version")) === oldFormat) return;
    assert.match(await refusalToStart(t, ["--store", `sqlite:${file}`], [oldBinary]), /newer/);
  });
}

test("the old release's example bots play on the new server", async (t) => {
  const server = await startNew(t, []);
  const start = (file, ...args) => {
    const interpreter = file.endsWith(".py") ? python : process.execPath;
    return startProgram(t, [interpreter, resolve(oldExamples, file), "--url", server.wsUrl, ...args], {
      env: { NODE_PATH },
    });
  };
  const assertFinish = async (...bots) => {
    for (const bot of bots) {
      const { code, stderr } = await bot.ended;
      assert.deepEqual([code, stderr], [0, ""]);
      const { outcome } = await stateOf(server, await roomOf(bot));
      assert.ok(bot.stdout.includes(`winner ${outcome.winner ?? "nobody"} by ${outcome.reason}`), bot.stdout);
    }
  };
  for (const [one, other] of [
    ["bot.py", "bot.mjs"],
    ["bot.mjs", "bot.py"],
  ]) {
    await assertFinish(start(one, "computer"));
    await assertFinish(start(one, "match"), start(other, "match"));
    const host = start(one, "create");
    await assertFinish(host, start(other, "join", await roomOf(host)));
  }
});
