// When several errors apply, the first in the protocol's order is the one given.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, enter, play, startGame } from "../support/client.js";
import { assertError } from "../support/expect.js";
import { startServer } from "../support/server.js";

const ACTIONS = [{ type: "move", cell: 4 }, { type: "resign" }, { type: "claim" }, { type: "new_game" }];
const NOWHERE = { room: "00000000", token: "a".repeat(22) };

test("invalid_request comes before not_in_room and already_in_room", async (t) => {
  const client = await connect(t, await startServer(t));
  assertError(await client.request({ type: "move", cell: 9 }), "invalid_request");
  await client.request({ type: "create" });
  assertError(await client.request({ type: "create", mark: "Z" }), "invalid_request");
});

test("a request about the room needs a room", async (t) => {
  const client = await connect(t, await startServer(t));
  for (const request of [...ACTIONS, { type: "sync" }, { type: "leave" }]) {
    assertError(await client.request(request), "not_in_room");
  }
});

test("already_in_room comes before server_full and room_not_found, and keeps the seat", async (t) => {
  const host = await enter(t, await startServer(t, ["--max-rooms", "1"]), { type: "create" });
  const entries = [
    { type: "create" },
    { type: "match" },
    { type: "watch", room: "not a code" },
    { type: "join", ...NOWHERE },
    { type: "resume", ...NOWHERE },
  ];
  for (const request of entries) assertError(await host.request(request), "already_in_room");
  assert.equal((await host.request({ type: "sync" })).you, "X");
});

test("room_not_found comes before bad_token, and a refused client is in no room", async (t) => {
  const server = await startServer(t);
  const { room } = await startGame(t, server);
  const client = await connect(t, server);
  const refusals = [
    [{ type: "join", ...NOWHERE }, "room_not_found"],
    [{ type: "resume", ...NOWHERE }, "room_not_found"],
    [{ type: "resume", ...NOWHERE, room }, "bad_token"],
    [{ type: "join", ...NOWHERE, room }, "room_full"],
  ];
  for (const [request, code] of refusals) {
    assertError(await client.request(request), code);
    assertError(await client.request({ type: "sync" }), "not_in_room");
  }
});

test("not_a_player comes before stale, and stale before not_playing", async (t) => {
  const server = await startServer(t);
  const host = await enter(t, server, { type: "create" });
  const spectator = await enter(t, server, { type: "watch", room: host.room });
  for (const action of ACTIONS) {
    assertError(await spectator.request({ ...action, game: 2 }), "not_a_player");
    assertError(await host.request({ ...action, game: 2 }), "stale");
    assertError(await host.request({ ...action, game: 1 }), "not_playing");
  }
});

test("not_playing comes before not_your_turn, and that before cell_taken", async (t) => {
  const { x, o } = await startGame(t, await startServer(t));
  await play({ x, o }, [4]);
  assertError(await x.request({ type: "move", cell: 4, ply: 0 }), "stale");
  assertError(await x.request({ type: "move", cell: 4 }), "not_your_turn");
  assertError(await o.request({ type: "move", cell: 4 }), "cell_taken");
  assertError(await o.request({ type: "claim" }), "cannot_claim");
  await o.request({ type: "resign" });
  for (const player of [x, o]) {
    assertError(await player.request({ type: "move", cell: 4 }), "not_playing");
    assertError(await player.request({ type: "claim" }), "not_playing");
  }
});
