// Everything that a room stores besides its board survives kill -9, and is the same on every node.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { connect, enter, play, startGame } from "../support/client.js";
import { startCluster } from "../support/cluster.js";
import { assertBetween, assertError, assertFields, stored } from "../support/expect.js";
import { sqlite } from "../support/process.js";
import { http, untilStatus } from "../support/requests.js";
import { startServer } from "../support/server.js";
import { untilSynced } from "../support/timing.js";
import { until } from "../support/wait.js";

const TOKEN = "an-admin-token-for-the-tests";
const FLAGS = ["--admin-token", TOKEN];
const admin = (server, method, path) => http(server, path, { method, headers: { Authorization: `Bearer ${TOKEN}` } });

/** Each gives nodes `a` and `b`, a way to kill and restart everything, and a count of a room's stored games. */
const STORES = {
  async SQLite(t) {
    const server = await startServer(t, FLAGS);
    const countGames = (room) =>
      sqlite(`${server.folder}/tictactoe.db`, `SELECT count(*) FROM history WHERE key = '${room}'`);
    return { a: server, b: server, crash: () => server.restart("SIGKILL"), countGames };
  },
  async Redis(t) {
    const { redis, nodes } = await startCluster(t, 2, FLAGS);
    const crash = async () => {
      await Promise.all(nodes.map((node) => node.stop("SIGKILL")));
      await redis.restart();
      await Promise.all(nodes.map((node) => node.start()));
    };
    return { a: nodes[0], b: nodes[1], crash, countGames: (room) => redis.cli("llen", `ttt:1:h:${room}`) };
  },
};

const resume = (t, server, { room, token }) => enter(t, server, { type: "resume", room, token });
const resumeBoth = async (t, { x, o }, xServer, oServer) => ({
  x: await resume(t, xServer, x),
  o: await resume(t, oServer, o),
});
const gamesOf = async (server, room) => (await http(server, `/api/rooms/${room}/games`)).json.games;

for (const [store, start] of Object.entries(STORES)) {
  describe(`on ${store}, over kill -9`, { concurrency: true }, () => {
    test("each finished game is in the history once, until an operator deletes its room", async (t) => {
      const { a, b, crash, countGames } = await start(t);
      const first = await startGame(t, a, { variant: "classic", name: "Ada" }, b);
      const { room } = first;
      await play(first, [0, 3, 1, 4, 2]);
      for (const player of [first.x, first.o]) await player.request({ type: "new_game" });
      await first.x.stateWhere((state) => state.game === 2);
      await Promise.all([first.x, first.o].map((player) => player.request({ type: "resign" })));
      const games = await gamesOf(a, room);
      assert.deepEqual(
        games.map(({ game, outcome, players }) => [game, outcome.reason, players.X.name]),
        [
          [1, "line", "Ada"],
          [2, "resignation", null],
        ],
      );

      await crash();
      const { x, o } = await resumeBoth(t, first, b, a);
      for (const node of [a, b]) assert.deepEqual(await gamesOf(node, room), games);
      assert.equal(await countGames(room), "2");
      assert.deepEqual((await admin(b, "GET", "/admin/rooms")).json.rooms.map(stored), [stored(o.state)]);

      assert.equal((await admin(a, "DELETE", `/admin/rooms/${room}`)).status, 204);
      assert.deepEqual(await Promise.all([x.closed, o.closed]), [1008, 1008]);
      await crash();
      assert.equal(await countGames(room), "0");
      assert.deepEqual((await admin(b, "GET", "/admin/rooms")).json.rooms, []);
      assertError(await (await connect(t, b)).request({ type: "resume", room, token: x.token }), "room_not_found");
    });

    test("a history expires with its room", async (t) => {
      const { a, b, crash, countGames } = await start(t);
      const { x, room } = await startGame(t, a);
      await x.request({ type: "resign" });
      await crash();
      assert.equal(await countGames(room), "1");
      await b.restart("SIGKILL", [...b.flags, "--room-ttl-seconds", "1"]);
      await until("the history is gone", async () => (await countGames(room)) === "0");
      await untilStatus(a, `/api/rooms/${room}/games`, 404);
    });

    test("a correspondence room keeps its wishes, its undos and its reaction", async (t) => {
      const { a, b, crash } = await start(t);
      const before = await startGame(t, a, { correspondence: true }, b);
      await play(before, [4, 0, 8]);
      await before.x.request({ type: "undo" });
      await before.o.request({ type: "undo", accept: true });
      await before.x.request({ type: "react", reaction: "oops" });
      await before.o.request({ type: "new_game" });
      const shown = await before.x.request({ type: "undo" });
      assertFields(shown, { moves: [4, 0], undos: 1, reaction: { by: "X", reaction: "oops", count: 1 } });

      await crash();
      const o = await resume(t, a, before.o);
      assert.deepEqual(stored(o.state), stored(shown));
      assertFields(o.state.players.X, { wants_undo: true, grace_ms: null });
      assert.equal(o.state.players.O.wants_new_game, true);
      assertFields(await o.request({ type: "undo", accept: true }), { moves: [], undos: 2 });
      await o.request({ type: "react", reaction: "nice" });
      const x = await resume(t, b, before.x);
      assertFields(x.state, { moves: [], reaction: { by: "O", reaction: "nice", count: 2 } });
      assertError(await x.request({ type: "move", cell: 4, ply: 0, undos: 1 }), "stale");
    });

    test("a per-move clock starts its move again, banks nothing, and its flag falls once", async (t) => {
      const { a, b, crash } = await start(t);
      const before = await startGame(t, a, { clock: { initial_ms: 4000, per_move: true } }, b);
      await play(before, [4]);
      await untilSynced(before.o, (state) => state.clock.O < 3500);
      const crashed = performance.now();
      await crash();
      const { x, o } = await resumeBoth(t, before, b, a);
      assertFields(o.state.clock, { per_move: true, running: "O", X: 4000 });
      assertBetween(4000 - o.state.clock.O, 0, performance.now() - crashed, "the time charged to O");
      assertFields((await o.request({ type: "move", cell: 0 })).clock, { running: "X", O: 4000 });

      const outcome = { winner: "O", reason: "timeout", lines: [] };
      for (const player of [x, o]) assertFields(await player.stateWhere((state) => state.outcome), { outcome });
      assert.deepEqual(
        (await gamesOf(b, x.room)).map((game) => game.outcome),
        [outcome],
      );
    });

    test("a bot that was thinking makes its move afterwards, once", async (t) => {
      const { a, b } = await start(t);
      let human = await enter(t, a, { type: "create", variant: "ultimate", opponent: "bot", level: "expert" });
      // On a busy machine the bot can be quicker than the kill, and then the next move is tried.
      const asked = await until("the kill comes before the bot's move", async () => {
        const { legal } = await human.stateWhere((state) => state.turn === state.you);
        const reply = await human.request({ type: "move", cell: legal[0] });
        await a.restart("SIGKILL");
        human = await resume(t, a, human);
        return human.messages[1].moves.length === reply.moves.length && reply;
      });

      // With the player on both nodes, both may search.
      const twin = await resume(t, b, human);
      await human.stateWhere((state) => state.turn === state.you);
      for (const tab of [human, twin]) {
        const { moves, version } = await tab.request({ type: "sync" });
        assert.deepEqual(moves.slice(0, -1), asked.moves);
        assert.equal(version, asked.version + 1);
      }
    });
  });
}
