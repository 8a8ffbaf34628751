// Wishes for a new game, swapped marks and the score.
import assert from "node:assert/strict";
import { test } from "node:test";
import { enter, play, startGame } from "../support/client.js";
import { assertError, assertFields } from "../support/expect.js";
import { startServer } from "../support/server.js";

const X_WINS = [0, 3, 1, 4, 2];
const DRAW = [0, 1, 2, 4, 3, 5, 7, 6, 8];
const wishes = ({ players }) => [players.X.wants_new_game, players.O.wants_new_game];
const score = ({ players, draws }) => ({ X: players.X.wins, O: players.O.wins, draws });

async function agreeOnNewGame({ x, o }) {
  await x.request({ type: "new_game" });
  const { game } = await o.request({ type: "new_game" });
  return x.stateWhere((state) => state.game === game);
}

test("one wish is shown to both, and starts nothing however often it is made", async (t) => {
  const { x, o } = await startGame(t, await startServer(t));
  await play({ x, o }, X_WINS);
  await x.request({ type: "new_game" });
  assertFields(await x.request({ type: "new_game" }), { game: 1, status: "finished" });
  assert.deepEqual(wishes(await o.stateWhere((state) => state.players.X.wants_new_game)), [true, false]);
});

test("two wishes start the next game, and names, wins and tokens follow the swapped marks", async (t) => {
  const server = await startServer(t);
  const game = await startGame(t, server, { variant: "classic", name: "Ada" });
  await play(game, X_WINS);
  const second = await agreeOnNewGame(game);
  assertFields(second, {
    game: 2,
    you: "O",
    status: "playing",
    turn: "X",
    moves: [],
    outcome: null,
    variant: "classic",
  });
  assert.deepEqual([second.players.O.name, wishes(second)], ["Ada", [false, false]]);
  assert.deepEqual(score(second), { X: 0, O: 1, draws: 0 });
  assert.equal((await enter(t, server, { type: "resume", room: game.room, token: game.x.token })).state.you, "O");

  await play(game, DRAW);
  const third = await agreeOnNewGame(game);
  assertFields(third, { game: 3, you: "X" });
  assert.deepEqual(score(third), { X: 1, O: 0, draws: 1 });
});

test("a game given up by both counts for nobody", async (t) => {
  const game = await startGame(t, await startServer(t));
  await play(game, [0, 3, 1]);
  const next = await agreeOnNewGame(game);
  assertFields(next, { game: 2, you: "O", moves: [] });
  assert.deepEqual(score(next), { X: 0, O: 0, draws: 0 });
});

test("either player may decline, whether or not there is a wish", async (t) => {
  const { x, o } = await startGame(t, await startServer(t));
  assert.deepEqual(wishes(await o.request({ type: "new_game", accept: false })), [false, false]);
  for (const decliner of [x, o]) {
    await x.request({ type: "new_game" });
    assert.deepEqual(wishes(await decliner.request({ type: "new_game", accept: false })), [false, false]);
  }
  assert.equal((await o.request({ type: "new_game" })).game, 1);
});

test("a wish outlasts the opponent's move, and lapses with its owner's", async (t) => {
  const game = await startGame(t, await startServer(t));
  await game.o.request({ type: "new_game" });
  assert.deepEqual(wishes(await play(game, [4])), [false, true]);
  assert.deepEqual(wishes(await play(game, [0])), [false, false]);
});

test("a wish lapses when the game ends", async (t) => {
  const game = await startGame(t, await startServer(t));
  await play(game, X_WINS.slice(0, -1));
  await game.o.request({ type: "new_game" });
  assert.deepEqual(wishes(await play(game, X_WINS.slice(-1))), [false, false]);
});

test("no game starts on the offer of a player who has left", async (t) => {
  const { x, o } = await startGame(t, await startServer(t));
  await play({ x, o }, X_WINS);
  const offered = await x.request({ type: "new_game" });
  await x.close();
  const away = await o.stateWhere((state) => !state.players.X.connected);
  assert.ok(away.version > offered.version, "a wish that lapses is a change");
  const accepted = await o.request({ type: "new_game" });
  assert.deepEqual([accepted.game, wishes(accepted)], [1, [false, true]]);
});

test("no game starts on an offer made before a crash, by a player who has not come back", async (t) => {
  const server = await startServer(t);
  const { x, o, room } = await startGame(t, server);
  await x.request({ type: "new_game" });
  await server.restart();
  const back = await enter(t, server, { type: "resume", room, token: o.token });
  assert.equal((await back.request({ type: "new_game" })).game, 1);
});

test("a self room starts its next game at once, unswapped", async (t) => {
  const both = await enter(t, await startServer(t), { type: "create", opponent: "self", name: "Ada" });
  for (const cell of X_WINS) await both.request({ type: "move", cell });
  const next = await both.request({ type: "new_game" });
  assertFields(next, { game: 2, you: "both", moves: [] });
  assert.deepEqual([next.players.X.name, score(next)], ["Ada", { X: 1, O: 0, draws: 0 }]);
  assert.equal((await both.request({ type: "new_game", accept: false })).game, 2);
});

test("a waiting room has no game to start again", async (t) => {
  const host = await enter(t, await startServer(t), { type: "create" });
  assertError(await host.request({ type: "new_game" }), "not_playing");
});
