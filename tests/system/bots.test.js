// Games against the computer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, enter } from "../support/client.js";
import { assertError, assertFields } from "../support/expect.js";
import { pipeline, times } from "../support/requests.js";
import { startServer } from "../support/server.js";

const challenge = (t, server, fields) => enter(t, server, { type: "create", opponent: "bot", ...fields });

/** Takes the first legal cell until the game ends or has `plies` moves, and resolves to the state. */
async function playOn(human, plies = Infinity) {
  for (;;) {
    const state = await human.request({ type: "sync" });
    if (state.outcome || state.moves.length >= plies) return state;
    assert.equal((await human.request({ type: "move", cell: state.legal[0] })).type, "state");
  }
}

test("a bot is medium unless asked, always connected, and its seat is not free", async (t) => {
  const server = await startServer(t, ["--grace-seconds", "1"]);
  const human = await challenge(t, server);
  assertFields(human.state, { status: "playing", you: "X", moves: [] });
  assertFields(human.state.players.O, { bot: "medium", connected: true, grace_ms: null });
  assertError(await human.request({ type: "claim" }), "cannot_claim");
  assertError(await (await connect(t, server)).request({ type: "join", room: human.room }), "room_full");
});

test("a bot's move is a state of its own, which comes before the next reply", async (t) => {
  const human = await challenge(t, await startServer(t));
  await pipeline(human, [{ type: "move", cell: 4 }, { type: "ping" }]);
  const [reply, pushed, pong] = human.messages.slice(-3);
  assertFields(reply, { id: "p0", moves: [4], turn: "O" });
  assertFields(pushed, { id: undefined, turn: "X" });
  assert.ok(pushed.version > reply.version);
  assert.equal(pong.type, "pong");
});

test("a bot that has X opens before the next reply", async (t) => {
  const human = await connect(t, await startServer(t));
  await pipeline(human, [{ type: "create", opponent: "bot", mark: "O" }, { type: "ping" }]);
  assert.deepEqual(
    human.messages.map((message) => message.moves?.length ?? message.type),
    ["joined", 0, 1, "pong"],
  );
});

test("a new game starts at once with the marks swapped, and the score follows", async (t) => {
  const human = await challenge(t, await startServer(t), { level: "easy" });
  await human.request({ type: "resign" });
  assertFields(await human.request({ type: "new_game" }), { game: 2, you: "O", moves: [] });
  const state = await human.stateWhere((state) => state.moves.length === 1);
  assertFields(state.players.X, { bot: "easy", wins: 1 });
});

test("the perfect bot opens a recursive game in the centre, and wins by move 11", async (t) => {
  const { moves, outcome } = await playOn(await challenge(t, await startServer(t), { level: "perfect", mark: "O" }));
  assert.deepEqual([moves[0], outcome.winner, moves.length <= 11], [4, "X", true]);
});

for (const level of ["easy", "medium", "perfect"]) {
  test(`the same seed gives the same ${level} game, across a crash too, and other seeds differ`, async (t) => {
    const server = await startServer(t);
    const seeds = [2 ** 32 - 1, ...times(7, (seed) => seed)];
    const start = (seed) => challenge(t, server, { level, seed, variant: "classic", mark: "O" });
    const games = await Promise.all(seeds.map(async (seed) => (await playOn(await start(seed))).moves));
    assert.ok(new Set(games.map(String)).size > 1);

    const interrupted = await Promise.all(seeds.map(start));
    await Promise.all(interrupted.map((human) => playOn(human, 3)));
    await server.restart("SIGKILL");
    for (const [index, { room, token }] of interrupted.entries()) {
      assert.deepEqual((await playOn(await enter(t, server, { type: "resume", room, token }))).moves, games[index]);
    }
  });
}

test("a server killed on the bot's turn makes that move once it is back", async (t) => {
  const server = await startServer(t);
  const humans = await Promise.all(times(20, () => challenge(t, server)));
  for (const human of humans) {
    human.socket.once("message", () => server.process.kill("SIGKILL"));
    human.send({ type: "move", cell: 4 });
  }
  await server.exited;
  await server.start();
  for (const { room, token, state: shown } of humans) {
    const back = await enter(t, server, { type: "resume", room, token });
    const state = await back.request({ type: "sync" });
    assert.equal(state.turn, "X");
    assert.deepEqual(state.moves.slice(0, shown.moves.length), shown.moves);
  }
});
