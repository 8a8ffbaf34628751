// Losing a node costs its players a reconnect, and nothing else.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { enter, play, startGame } from "../support/client.js";
import { startCluster } from "../support/cluster.js";
import { assertBetween, assertError, stored } from "../support/expect.js";
import { anyOf, startLoad } from "../support/load.js";
import { http, untilStatus } from "../support/requests.js";
import { flagFalls, untilSynced } from "../support/timing.js";

const xIsAway = (state) => !state.players.X.connected;

describe("when nodes fail", { concurrency: true }, () => {
  test("with nodes and Redis killed under load, nothing shown is lost and every game ends", async (t) => {
    const { redis, nodes } = await startCluster(t, 3, ["--no-rate-limits"]);
    const load = startLoad(t, nodes, 12);
    for (let kill = 1; kill <= 12; kill++) {
      await load.advance(100);
      if (kill % 4 === 2) await redis.restart();
      else await anyOf(nodes).restart("SIGKILL");
      await Promise.all(nodes.map((node) => untilStatus(node, "/readyz", 200)));
    }
    const games = await load.finish();
    assert.ok(load.resumes > 0, "the kills interrupted games");
    t.diagnostic(`${games} games, ${load.moves} moves, ${load.resumes} resumes`);
  });

  test("a dead node's player shows as away within 10 s, loses their wish, and resumes elsewhere", async (t) => {
    const [a, b] = (await startCluster(t, 2)).nodes;
    const { x, o, room } = await startGame(t, a, {}, b);
    await play({ x, o }, [4, 0]);
    await x.request({ type: "new_game" });
    const killed = performance.now();
    await a.stop("SIGKILL");
    const { players } = await o.stateWhere(xIsAway);
    assertBetween(performance.now() - killed, 0, 10_000, "the time until X showed as away");
    assertBetween(60_000 - players.X.grace_ms, 0, 11_000, "the grace spent");
    assert.equal((await o.request({ type: "new_game" })).game, 1);

    const back = await enter(t, b, { type: "resume", room, token: x.token });
    assert.deepEqual((await play({ x: back, o }, [8])).moves, [4, 0, 8]);
  });

  test("a node that is started again does not bring its old players back", async (t) => {
    const [a, b] = (await startCluster(t, 2)).nodes;
    const { o } = await startGame(t, a, {}, b);
    await a.restart("SIGKILL");
    assert.equal((await o.stateWhere(xIsAway)).status, "playing");
  });

  test("a node that stops cleanly lets its waiting seeker go at once", async (t) => {
    const [a, b] = (await startCluster(t, 2)).nodes;
    await enter(t, a, { type: "match" });
    await a.stop();
    assert.equal((await enter(t, b, { type: "match" })).state.status, "waiting");
  });

  test("a dead node's seeker is not paired once its players show as away", async (t) => {
    const [a, b] = (await startCluster(t, 2)).nodes;
    const { o } = await startGame(t, a, {}, b);
    const { room } = await enter(t, a, { type: "match" });
    await a.stop("SIGKILL");
    await o.stateWhere(xIsAway);
    assert.equal((await enter(t, b, { type: "match" })).state.status, "waiting");
    assert.equal((await http(b, `/api/rooms/${room}`)).status, 404);
  });

  test("another node's start or death gives no time back, and the flag still falls", async (t) => {
    const [a, b] = (await startCluster(t, 2)).nodes;
    const { x, o } = await startGame(t, a, { clock: { initial_ms: 6000 } }, b);
    await play({ x, o }, [4, 0]);
    await untilSynced(o, (state) => state.clock.X < 5000);
    await a.restart("SIGKILL");
    const back = await enter(t, a, { type: "resume", room: x.room, token: x.token });
    assert.ok(back.state.clock.X < 5000);
    await a.stop("SIGKILL");
    assert.equal((await o.stateWhere((state) => state.outcome)).outcome.reason, "timeout");
  });

  test("the rooms of a dead node expire", async (t) => {
    const [a, b] = (await startCluster(t, 2, ["--room-ttl-seconds", "1"])).nodes;
    const { room } = await startGame(t, a);
    await a.stop("SIGKILL");
    await untilStatus(b, `/api/rooms/${room}`, 404);
  });

  test("a node frozen past its lease overwrites nothing on waking, and its players are connected again", async (t) => {
    const [a, b] = (await startCluster(t, 2)).nodes;
    const { x, o, room } = await startGame(t, a, {}, b);
    a.process.kill("SIGSTOP");
    const lateMove = x.request({ type: "move", cell: 8, ply: 0 });
    await o.stateWhere(xIsAway);
    const elsewhere = await enter(t, b, { type: "resume", room, token: x.token });
    const shown = await play({ x: elsewhere, o }, [4, 0]);
    await elsewhere.close();
    await o.stateWhere(xIsAway);

    a.process.kill("SIGCONT");
    assert.match((await lateMove).code, /^(stale|unavailable)$/);
    assert.deepEqual(stored(await o.stateWhere((state) => state.players.X.connected)), stored(shown));
    assert.deepEqual(stored(await x.stateWhere((state) => state.version >= shown.version)), stored(shown));
    assertError(await o.request({ type: "claim" }), "cannot_claim");
    assert.deepEqual((await play({ x, o }, [8])).moves, [4, 0, 8]);
  });

  test("a frozen node does not flag a player who moved in time through another", async (t) => {
    const [a, b] = (await startCluster(t, 2)).nodes;
    const { x, o, room } = await startGame(t, b, { clock: { initial_ms: 4000, increment_ms: 60_000 } });
    const spectator = await enter(t, a, { type: "watch", room });
    await play({ x, o }, [4, 0]);
    await spectator.stateWhere((state) => state.clock.running === "X");
    a.process.kill("SIGSTOP");
    await play({ x, o }, [8, 2]);
    await flagFalls(t, b, 4000);
    a.process.kill("SIGCONT");
    assert.equal((await spectator.stateWhere((state) => state.moves.length === 4)).status, "playing");
    assert.ok(spectator.messages.every((message) => !message.outcome));
    assert.equal((await play({ x, o }, [6])).status, "playing");
  });
});
