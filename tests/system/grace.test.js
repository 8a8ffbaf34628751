// Players who are away, and claims against them.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { enter, startGame } from "../support/client.js";
import { assertBetween, assertError } from "../support/expect.js";
import { startServer } from "../support/server.js";
import { flagFalls, untilSynced } from "../support/timing.js";

describe("grace", { concurrency: true }, () => {
  test("it counts down while a player is away, and a claim before its end is refused", async (t) => {
    const server = await startServer(t);
    const { x, o, room } = await startGame(t, server);
    const left = performance.now();
    await x.close();
    const { players } = await untilSynced(o, (state) => state.players.X.grace_ms && state.players.X.grace_ms < 59_900);
    assertBetween(60_000 - players.X.grace_ms, 100, performance.now() - left + 1, "the grace spent");
    assert.equal(players.O.grace_ms, null);
    assertError(await o.request({ type: "claim" }), "cannot_claim");
    await enter(t, server, { type: "resume", room, token: x.token });
    assert.equal((await o.stateWhere((state) => state.players.X.connected)).players.X.grace_ms, null);
  });

  test("its end pushes nothing and forfeits nothing, until the opponent claims", async (t) => {
    const server = await startServer(t, ["--grace-seconds", "1"]);
    const { x, o } = await startGame(t, server);
    await x.close();
    await o.stateWhere((state) => !state.players.X.connected);
    const heard = o.messages.length;
    await flagFalls(t, server, 1500);
    const state = await o.request({ type: "sync" });
    assert.deepEqual([o.messages.length, state.status, state.players.X.grace_ms], [heard + 1, "playing", 0]);

    const { outcome, players } = await o.request({ type: "claim", game: 1 });
    assert.deepEqual(outcome, { winner: "O", reason: "abandonment", lines: [] });
    assert.deepEqual([players.O.wins, players.X.grace_ms], [1, null]);
  });

  test("a player who is back before the claim has lost nothing", async (t) => {
    const { x, o, room } = await startGame(t, await startServer(t, ["--grace-seconds", "1"]));
    await x.request({ type: "leave" });
    await untilSynced(o, (state) => state.players.X.grace_ms === 0);
    await x.request({ type: "resume", room, token: x.token });
    assertError(await o.request({ type: "claim" }), "cannot_claim");
  });

  test("it counts from the game's start for a host who left earlier, and again from a restart", async (t) => {
    const server = await startServer(t);
    const host = await enter(t, server, { type: "create" });
    await host.close();
    await flagFalls(t, server, 1000);
    const assertFreshGrace = ({ state }, since) =>
      assertBetween(60_000 - state.players.X.grace_ms, 0, performance.now() - since + 1, "the grace spent");

    const joined = performance.now();
    const guest = await enter(t, server, { type: "join", room: host.room });
    assertFreshGrace(guest, joined);
    await untilSynced(guest, (state) => state.players.X.grace_ms < 59_000);
    const killed = performance.now();
    await server.restart("SIGKILL");
    assertFreshGrace(await enter(t, server, { type: "resume", room: host.room, token: guest.token }), killed);
  });
});
