// Whole games, and what each reader is shown of them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { connect, enter, play, startGame } from "../support/client.js";
import { assertError, assertFields, stored } from "../support/expect.js";
import { pipeline, times } from "../support/requests.js";
import { startServer } from "../support/server.js";

const lines = readFileSync(new URL("../data/games.jsonl", import.meta.url), "utf8").trim();

for (const { about, ...expected } of lines.split("\n").map((line) => JSON.parse(line))) {
  test(`two players and a spectator see the same ${expected.variant} game: ${about}`, async (t) => {
    const server = await startServer(t);
    const game = await startGame(t, server, { variant: expected.variant });
    const spectator = await enter(t, server, { type: "watch", room: game.room });
    const last = await play(game, expected.moves);
    await spectator.stateWhere((state) => state.version === last.version);

    const winner = expected.outcome?.winner;
    assertFields(last, { ...expected, status: expected.outcome ? "finished" : "playing" });
    assert.deepEqual(
      [last.players.X.wins, last.players.O.wins, last.draws],
      ["X", "O", null].map((side) => Number(winner === side)),
    );
    for (const reader of [game.x, game.o, spectator]) assert.deepEqual(stored(reader.state), stored(last));
    assert.deepEqual([game.x.state.you, game.o.state.you, spectator.state.you], ["X", "O", "spectator"]);
  });
}

test("a new room is recursive, untimed and waiting, with its host as X", async (t) => {
  const host = await enter(t, await startServer(t), { type: "create", name: "Ada" });
  assert.match(host.room, /^[0-9A-HJKMNP-TV-Z]{8}$/);
  assert.match(host.token, /^[\w-]{22,}$/);
  const { version, ...state } = host.state;
  assert.ok(Number.isInteger(version));
  assert.deepEqual(state, {
    type: "state",
    room: host.room,
    you: "X",
    variant: "recursive",
    game: 1,
    status: "waiting",
    board: times(9, () => null),
    moves: [],
    queue: [],
    turn: null,
    legal: [],
    vanished: null,
    next_to_vanish: null,
    outcome: null,
    draws: 0,
    clock: null,
    players: {
      X: { name: "Ada", bot: null, connected: true, grace_ms: null, wins: 0, wants_new_game: false },
      O: null,
    },
  });
});

test("a host who picks O leaves the first move to the guest", async (t) => {
  const server = await startServer(t);
  const host = await enter(t, server, { type: "create", mark: "O" });
  assert.equal(host.state.players.X, null);
  const guest = await enter(t, server, { type: "join", room: host.room, name: "Bo" });
  assertFields(guest.state, { you: "X", turn: "X", legal: [0, 1, 2, 3, 4, 5, 6, 7, 8] });
  assert.equal(guest.state.players.X.name, "Bo");
});

test("random marks fall both ways, and no code or token comes twice", async (t) => {
  const client = await connect(t, await startServer(t));
  await pipeline(client, times(60, () => [{ type: "create", mark: "random" }, { type: "leave" }]).flat());
  const distinct = (field) => new Set(client.messages.map((message) => message[field]).filter(Boolean));
  assert.deepEqual([...distinct("you")].sort(), ["O", "X"]);
  assert.deepEqual([distinct("room").size, distinct("token").size], [60, 60]);
});

test("the version rises with every change, and with nothing else", async (t) => {
  const { x } = await startGame(t, await startServer(t));
  const changes = [{ type: "move", cell: 4 }, { type: "new_game" }, { type: "new_game", accept: false }];
  for (const change of [...changes, { type: "resign" }]) {
    const before = x.state.version;
    const { version } = await x.request(change);
    assert.ok(version > before, JSON.stringify(change));
    assert.equal((await x.request({ type: "move", cell: 4 })).type, "error");
    assert.equal((await x.request({ type: "sync" })).version, version);
  }
});

test("a player may resign out of turn, and the opponent wins", async (t) => {
  const { x, o } = await startGame(t, await startServer(t));
  await o.request({ type: "resign" });
  const state = await x.stateWhere((state) => state.status === "finished");
  assertFields(state, { outcome: { winner: "X", reason: "resignation", lines: [] }, turn: null, legal: [] });
  assert.deepEqual([state.players.X.wins, state.players.O.wins], [1, 0]);
  assertError(await x.request({ type: "resign" }), "not_playing");
});

test("in a self room one token plays both sides, and resigns for the side to move", async (t) => {
  const server = await startServer(t);
  const first = await enter(t, server, { type: "create", opponent: "self", name: "Ada" });
  assertFields(first.state, { you: "both", status: "playing" });
  assert.deepEqual([first.state.players.X.name, first.state.players.O.name], ["Ada", null]);
  for (const cell of [0, 4, 8]) await first.request({ type: "move", cell });
  await first.close();

  const again = await enter(t, server, { type: "resume", room: first.room, token: first.token });
  assertFields(again.state, { you: "both", board: ["X", null, null, null, "O", null, null, null, "X"] });
  assert.deepEqual([again.state.players.X.connected, again.state.players.O.connected], [true, true]);
  assertError(await again.request({ type: "claim" }), "cannot_claim");
  assert.equal((await again.request({ type: "resign" })).outcome.winner, "X");
  assertError(await (await connect(t, server)).request({ type: "join", room: first.room }), "room_full");
});
