// Redis down, restarted or frozen.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { connect, enter, play, startGame } from "../support/client.js";
import { startCluster } from "../support/cluster.js";
import { assertBetween, assertError, assertFields } from "../support/expect.js";
import { startRedisRelay } from "../support/redis-relay.js";
import { http, pipeline, times, untilStatus } from "../support/requests.js";
import { startServer } from "../support/server.js";
import { flagFalls, untilSynced } from "../support/timing.js";
import { until } from "../support/wait.js";

const outages = {
  down: { begin: (redis) => redis.kill(), end: (redis) => redis.start() },
  frozen: { begin: (redis) => redis.freeze(), end: (redis) => redis.thaw() },
};
const untilReady = (nodes, status = 200) => Promise.all(nodes.map((node) => untilStatus(node, "/readyz", status)));

describe("when Redis fails", { concurrency: true }, () => {
  for (const [how, { begin, end }] of Object.entries(outages)) {
    test(`${how}: requests get unavailable within 3 s, connections stay, and play resumes unaided`, async (t) => {
      const { redis, nodes } = await startCluster(t, 2);
      const { x, o, room } = await startGame(t, nodes[0], {}, nodes[1]);
      const newcomers = await Promise.all(times(3, () => connect(t, nodes[1])));
      await begin(redis);

      const move = { type: "move", cell: 4, game: 1, ply: 0 };
      const entries = [{ type: "create" }, { type: "match" }, { type: "watch", room: "00000000" }];
      const asked = performance.now();
      const replies = await Promise.all([
        pipeline(x, [move, move, move]),
        ...newcomers.map((newcomer, index) => newcomer.request(entries[index])),
        http(nodes[0], "/api/rooms/00000000").then(({ status, json }) => (status === 503 ? json : { status })),
      ]);
      assertBetween(performance.now() - asked, 0, 3000, "the time to refuse");
      for (const reply of replies.flat()) assertError(reply, "unavailable");
      await untilReady(nodes, 503);
      for (const path of ["/healthz", "/", "/api/analysis"]) assert.equal((await http(nodes[0], path)).status, 200);
      assert.equal((await o.request({ type: "ping" })).type, "pong");
      assert.deepEqual(o.state.moves, []);

      await end(redis);
      await untilReady(nodes);
      const retried = await x.request(move);
      if (retried.type === "error") assertError(retried, "stale");
      await Promise.all([x, o].map((player) => player.stateWhere((state) => state.moves.length === 1)));
      assert.deepEqual((await play({ x, o }, [0, 8])).moves, [4, 0, 8]);
      await untilSynced(o, ({ players }) => players.X.connected && players.O.connected);
      assert.equal((await enter(t, nodes[0], { type: "watch", room })).state.turn, "O");
    });

    test(`${how} for longer than a clock, a grace and a lease: nobody is charged`, async (t) => {
      const [{ redis, nodes }, other] = await Promise.all([
        startCluster(t, 2, ["--grace-seconds", "6"]),
        startServer(t),
      ]);
      const timed = await startGame(t, nodes[0], { clock: { initial_ms: 6000 } }, nodes[1]);
      const deserted = await startGame(t, nodes[0], {}, nodes[1]);
      await deserted.x.close();
      await play(timed, [4, 0]);
      await untilSynced(timed.o, (state) => state.clock.X < 5500);
      await begin(redis);
      await flagFalls(t, other, 6000);

      const ended = performance.now();
      await end(redis);
      await untilReady(nodes);
      for (const player of [timed.x, timed.o]) {
        const state = await untilSynced(player, () => true);
        assertFields(state, { status: "playing", turn: "X" });
        assertBetween(6000 - state.clock.X, 0, performance.now() - ended + 5, "the time charged to X");
      }
      assertError(await deserted.o.request({ type: "claim" }), "cannot_claim");
      const { players } = await deserted.o.request({ type: "sync" });
      assertBetween(6000 - players.X.grace_ms, 0, performance.now() - ended + 5, "the grace spent");
      await untilSynced(timed.o, ({ players }) => players.X.connected && players.O.connected);
    });
  }

  test("a player and a seeker who leave during an outage are gone after it", async (t) => {
    const { redis, nodes } = await startCluster(t, 2);
    const { x, o } = await startGame(t, nodes[0], {}, nodes[1]);
    const seeker = await enter(t, nodes[0], { type: "match" });
    await redis.kill();
    await untilReady(nodes, 503);
    assert.equal((await seeker.request({ type: "leave" })).type, "left");
    await x.close();
    await redis.start();
    await o.stateWhere((state) => !state.players.X.connected);
    await untilStatus(nodes[1], `/api/rooms/${seeker.room}`, 404);
    await untilReady(nodes);
    assert.equal((await enter(t, nodes[1], { type: "match" })).state.status, "waiting");
  });

  test("a node that lost its subscription reloads what it missed", async (t) => {
    const { redis, nodes } = await startCluster(t, 2);
    const game = await startGame(t, nodes[0]);
    const spectator = await enter(t, nodes[1], { type: "watch", room: game.room });
    nodes[1].process.kill("SIGSTOP");
    assert.notEqual(await redis.cli("client", "kill", "type", "pubsub"), "0");
    await untilMoved(game.x, 4);
    nodes[1].process.kill("SIGCONT");
    assert.deepEqual((await spectator.stateWhere((state) => state.moves.length === 1)).moves, [4]);
  });

  test("scripts that Redis has forgotten are loaded again", async (t) => {
    const { redis, nodes } = await startCluster(t, 1);
    const { x } = await startGame(t, nodes[0]);
    assert.equal(await redis.cli("script", "flush"), "OK");
    assert.deepEqual((await untilMoved(x, 4)).moves, [4]);
  });

  test("news of another node's move waits until Redis has answered a later command, and so has synced", async (t) => {
    const { redis, nodes } = await startCluster(t, 1);
    const relay = await startRedisRelay(t, redis);
    const far = await startServer(t, ["--store", relay.url]);
    const game = await startGame(t, nodes[0]);
    const spectator = await enter(t, far, { type: "watch", room: game.room });
    const [commands, news] = relay.links;
    commands.toRedis.pause();
    news.heard = "";
    await play(game, [4]);
    const revision = /^\d+ /.exec(await redis.cli("get", `ttt:1:r:${game.room}`))[0];
    await until("the news is passed on", () => news.heard.includes(`\n${revision}`));
    for (let turn = 0; turn < 3; turn++) await spectator.request({ type: "ping" });
    assert.deepEqual(spectator.state.moves, []);
    commands.toRedis.resume();
    await spectator.stateWhere((state) => state.moves.length === 1);
  });
});

/** Retries a game's first move, with its guard, until it has landed. */
function untilMoved(player, cell) {
  return until("the move lands", async () => {
    await player.request({ type: "move", cell, ply: 0 });
    return player.state.moves.length > 0 && player.state;
  });
}
