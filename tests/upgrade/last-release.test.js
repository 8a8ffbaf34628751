// Upgrades a build of the last release to the server in build/, on SQLite and rolling on Redis. See ./run upgrade.
import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { NODE_PATH, python, roomOf, stateOf } from "../api/bots.js";
import { connect, enter, play, startGame } from "../support/client.js";
import { assertError } from "../support/expect.js";
import { startLoad } from "../support/load.js";
import { refusalToStart, sqlite } from "../support/process.js";
import { runProgram, startProgram } from "../support/program.js";
import { startRedis } from "../support/redis.js";
import { lastRelease } from "../support/release.js";
import { http, metric, times, untilStatus } from "../support/requests.js";
import { binary, scratchFolder, startServer } from "../support/server.js";
import { hostTournament } from "../support/tournament.js";
import { until } from "../support/wait.js";
import { openMatches, viewOf } from "./matches.js";

/** What this release stores and the one before cannot read. Each release rewrites this list. */
const NOVELTIES = [
  { type: "create", variant: "ultimate_majority" },
  { type: "match", variant: "ultimate_majority" },
  { type: "create_tournament" },
];
const DAY_MS = 86_400_000;
const oldBinary = lastRelease.binary;

const startOld = (t, flags) => startServer(t, ["--no-rate-limits", ...flags], { program: oldBinary });
const startNew = (t, flags) => startServer(t, ["--no-rate-limits", ...flags], { program: binary });

async function replace(node, signal) {
  await node.stop(signal);
  node.options.program = binary;
  await node.start();
  await untilStatus(node, "/readyz", 200);
}

/** The reply to each of the novelties, asked of `node`. */
async function tryNovelties(t, node) {
  const replies = [];
  for (const request of NOVELTIES) {
    const client = await connect(t, node);
    replies.push(await client.request(request));
    await client.close();
  }
  return replies;
}

/** A killed node's lease must run out first. */
function untilNoveltiesWork(t, node) {
  const work = async () => (await tryNovelties(t, node)).every((reply) => reply.type !== "error");
  return until("all that is new works", work);
}

/** A room's history has every game that ended in it, once. */
async function assertHistories(t, matches, node) {
  for (const { room, endings } of matches) {
    const { games } = (await http(node, `/api/rooms/${room}/games`)).json;
    assert.deepEqual(
      games.map(({ game, moves }) => ({ game, moves })),
      endings,
    );
  }
  const ended = matches.flatMap((match) => match.endings).length;
  assert.ok(ended > 0);
  t.diagnostic(`${matches.length} rooms, with ${ended} past games`);
}

/** A server that could not read a room would have moved it out of the lane of deadlines. */
async function assertFiled(matches, laneOf) {
  for (const { room, shown } of matches)
    assert.equal((await laneOf(room)) === "1", Boolean(shown.clock?.running), room);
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
    for (const reply of await tryNovelties(t, node)) assertError(reply, "unavailable");
  }

  for (const node of nodes) await untilNoveltiesWork(t, node);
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
  assert.deepEqual([await x.closed, await o.closed], [1008, 1008]);
  assertNoErrors([old, current]);
});

test("on Redis, an old node that is started again harms no tournament", async (t) => {
  const redis = await startRedis(t);
  const current = await startNew(t, ["--store", redis.url]);
  const terms = { variant: "classic", clock: { initial_ms: 600_000 } };
  const { tournament, tokens, manage } = await hostTournament(t, current, terms, ["Ada", "Bo"]);
  await manage("start");
  const playAndGo = async (cells) => {
    const seats = [];
    for (const token of tokens) seats.push(await enter(t, current, { type: "match", tournament, token }));
    for (const seat of seats) await seat.stateWhere((state) => state.status === "playing");
    const [x, o] = seats[0].state.you === "X" ? seats : seats.reverse();
    await play({ x, o }, cells);
    await Promise.all([x.close(), o.close()]);
  };
  const read = async (path = "") => (await http(current, `/api/tournaments/${tournament}${path}`)).json;
  await playAndGo([0, 3, 1, 4, 2]);
  await until("the first game is counted", async () => (await read()).played === 1);
  await playAndGo([0, 3]);
  const before = [await read(), await read("/games")];

  // The old node sweeps away all that it takes for an idle room, as a room that is younger than the tournament shows.
  const old = await startOld(t, ["--store", redis.url, "--room-ttl-seconds", "1"]);
  const passer = await enter(t, old, { type: "create" });
  await passer.close();
  await until("the old node has swept", async () => (await redis.cli("exists", `ttt:1:r:${passer.room}`)) === "0");
  assert.notEqual((await (await connect(t, old)).request({ type: "join", room: tournament })).type, "joined");
  assert.deepEqual([await read(), await read("/games")], before);
  await old.stop();

  await untilNoveltiesWork(t, current);
  await playAndGo([1, 4, 2]);
  await until("the tournament is finished", async () => (await read()).status === "finished");
  assert.deepEqual(
    (await read()).entrants.map(({ points }) => points),
    [1, 1],
  );
  assertNoErrors([current]);
});

for (const store of ["SQLite", "Redis"]) {
  test(`on ${store}, a friends' room that the old release stored gets the long life, and no other does`, async (t) => {
    const server = await startOld(t, store === "Redis" ? ["--store", (await startRedis(t)).url] : []);
    const [played, unplayed] = [await startGame(t, server), await startGame(t, server)];
    await play(played, [4]);
    const againstBot = await enter(t, server, { type: "create", opponent: "bot" });
    await againstBot.request({ type: "move", cell: 4 });
    const invite = await enter(t, server, { type: "create" });
    await replace(server, "SIGTERM");
    const daysLeft = async ({ room }) => {
      const { expires_at } = (await http(server, `/api/rooms/${room}`)).json;
      return Math.round((new Date(expires_at) - Date.now()) / DAY_MS);
    };
    assert.deepEqual(await Promise.all([played, unplayed, againstBot, invite].map(daysLeft)), [180, 180, 7, 1]);

    await server.restart("SIGTERM", [...server.flags, "--room-ttl-seconds", "1", "--friends-ttl-seconds", "1000"]);
    await until("the other two have expired", async () => (await metric(server, "ttt_rooms")) <= 2);
    for (const { room } of [played, unplayed]) assert.equal((await http(server, `/api/rooms/${room}`)).status, 200);
  });
}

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
    const cwd = scratchFolder(t);
    assert.equal((await runProgram(t, [binary, "--restore", `${server.folder}/before.db`], { cwd })).code, 0);
    const wentBack = await startOld(t, ["--store", `sqlite:${cwd}/tictactoe.db`]);
    for (const match of matches) await match.assertShownBy(wentBack);

    await replace(server, signal);
    await assertFiled(matches, (room) => sqlite(file, `SELECT lane FROM records WHERE key = '${room}'`));
    for (const match of matches) await match.resumeOn([server]);
    for (const match of matches) await match.playOn();
    await untilNoveltiesWork(t, server);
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
    return startProgram(t, [interpreter, resolve(lastRelease.examples, file), "--url", server.wsUrl, ...args], {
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
