// Whatever a client has been shown survives the server's death.
import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { test } from "node:test";
import { connect, enter, play, startGame } from "../support/client.js";
import { assertError, assertFields, stored } from "../support/expect.js";
import { startLoad } from "../support/load.js";
import { startServer } from "../support/server.js";

test("killed again and again under load, it loses nothing that was shown", async (t) => {
  const server = await startServer(t, ["--no-rate-limits"]);
  const load = startLoad(t, [server], 20);
  for (let kill = 0; kill < 15; kill++) {
    await load.advance(randomInt(50, 200));
    await server.restart("SIGKILL");
  }
  const games = await load.finish();
  assert.ok(load.resumes >= 15, "the kills interrupted games");
  t.diagnostic(`${games} games, ${load.moves} moves, ${load.resumes} resumes`);
});

test("killed after move 10 of a recursive game, it keeps the seats, the board and the vanish order", async (t) => {
  const server = await startServer(t);
  const before = await startGame(t, server, { name: "Ada" });
  const shown = await play(before, [0, 1, 2, 4, 3, 5, 7, 6, 8, 0]);
  await server.restart("SIGKILL");

  const resume = ({ room, token }) => enter(t, server, { type: "resume", room, token });
  const x = await resume(before.x);
  assert.deepEqual(stored(x.state), stored(shown));
  assert.deepEqual([x.state.you, x.state.players.O.connected], ["X", false]);
  const o = await resume(before.o);
  assertFields(await play({ x, o }, [1]), { vanished: 2, next_to_vanish: 4 });
  assert.equal((await play({ x, o }, [2])).outcome.winner, "O");
});

test("the score, swapped marks and a result survive too", async (t) => {
  const server = await startServer(t);
  const { x, o, room } = await startGame(t, server, { variant: "classic" });
  await o.request({ type: "resign" });
  for (const player of [x, o]) await player.request({ type: "new_game" });
  const shown = await o.request({ type: "resign" });
  await server.restart("SIGKILL");
  const back = await enter(t, server, { type: "resume", room, token: x.token });
  assert.deepEqual(stored(back.state), stored(shown));
  assert.deepEqual([back.state.you, back.state.players.O.wins], ["O", 2]);
});

test("the memory store keeps nothing over a restart", async (t) => {
  const server = await startServer(t, ["--store", "memory"]);
  const { room, token } = await enter(t, server, { type: "create" });
  await server.restart("SIGTERM");
  assertError(await (await connect(t, server)).request({ type: "resume", room, token }), "room_not_found");
});
