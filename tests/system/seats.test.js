// Tokens, several connections on one seat, and the guards that make a retry safe.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connect, enter, play, startGame } from "../support/client.js";
import { assertError, assertFields } from "../support/expect.js";
import { http, pipeline, times, untilConnections } from "../support/requests.js";
import { startServer } from "../support/server.js";

const OWN_TOKEN = "a-token_of_my-own-0123";

test("a player who drops keeps the seat, shows as away, and resumes it", async (t) => {
  const server = await startServer(t);
  const { x, o, room } = await startGame(t, server);
  await play({ x, o }, [4, 0]);
  x.socket.terminate();
  await o.stateWhere((state) => !state.players.X.connected);
  assertError(await (await connect(t, server)).request({ type: "join", room }), "room_full");

  const back = await enter(t, server, { type: "resume", room, token: x.token });
  assert.equal(back.token, x.token);
  assertFields(back.state, { you: "X", moves: [4, 0] });
  await o.stateWhere((state) => state.players.X.connected);
});

test("leaving is like dropping, and the token still works", async (t) => {
  const { x, o, room } = await startGame(t, await startServer(t));
  assert.equal((await x.request({ type: "leave" })).type, "left");
  assert.equal((await o.stateWhere((state) => !state.players.X.connected)).status, "playing");
  assert.equal((await x.request({ type: "resume", room, token: x.token })).type, "joined");
  assert.deepEqual((await x.request({ type: "move", cell: 4 })).moves, [4]);
});

test("a guest may join while the host is off sharing the link", async (t) => {
  const server = await startServer(t);
  const host = await enter(t, server, { type: "create" });
  await host.request({ type: "leave" });
  const guest = await enter(t, server, { type: "join", room: host.room });
  assert.deepEqual([guest.state.status, guest.state.players.X.connected], ["playing", false]);
});

test("a frozen link does not block a resume, and its later death changes nothing", async (t) => {
  const server = await startServer(t);
  const { x: frozen, o, room } = await startGame(t, server);
  frozen.socket.pause();
  const x = await enter(t, server, { type: "resume", room, token: frozen.token });
  await play({ x, o }, [4]);
  frozen.socket.terminate();
  await untilConnections(server, 2);
  await play({ x, o }, [0, 8]);
  assert.ok(o.messages.every((message) => message.players?.X.connected ?? true));
});

test("either of two tabs may move, and the player is connected until both are closed", async (t) => {
  const server = await startServer(t);
  const { x, o, room } = await startGame(t, server);
  const tab = await enter(t, server, { type: "resume", room, token: x.token });
  await play({ x, o }, [0, 1]);
  await tab.stateWhere((state) => state.moves.length === 2);
  await play({ x: tab, o }, [2]);
  await x.close();
  await untilConnections(server, 2);
  assert.equal((await o.request({ type: "sync" })).players.X.connected, true);
  await tab.close();
  await o.stateWhere((state) => !state.players.X.connected);
});

test("of many who want the last seat, one gets it and the others are told", async (t) => {
  const server = await startServer(t);
  const { room } = await enter(t, server, { type: "create" });
  const rivals = await Promise.all(times(30, () => connect(t, server)));
  const replies = await Promise.all(rivals.map((rival) => rival.request({ type: "join", room })));
  assert.deepEqual(replies.map((reply) => reply.code ?? reply.type).sort(), [
    "joined",
    ...times(29, () => "room_full"),
  ]);
});

test("a join that brings its own token can be repeated when its reply is lost", async (t) => {
  const server = await startServer(t);
  const host = await enter(t, server, { type: "create" });
  const request = { type: "join", room: host.room, token: OWN_TOKEN };
  const lost = await connect(t, server);
  lost.socket.pause();
  lost.send(request);
  await host.stateWhere((state) => state.status === "playing");
  lost.socket.terminate();

  const again = await enter(t, server, request);
  assert.deepEqual([again.token, again.state.you], [OWN_TOKEN, "O"]);
  assert.equal((await enter(t, server, { ...request, type: "resume" })).state.you, "O");
  assertError(await (await connect(t, server)).request({ ...request, token: `${OWN_TOKEN}4` }), "room_full");
});

test("a host who joins with their own token resumes, and the other seat stays free", async (t) => {
  const server = await startServer(t);
  const { room, token } = await enter(t, server, { type: "create" });
  assertFields((await enter(t, server, { type: "join", room, token })).state, { you: "X", status: "waiting" });
});

test("watching and HTTP take no seat", async (t) => {
  const server = await startServer(t);
  const { room } = await enter(t, server, { type: "create" });
  const spectator = await enter(t, server, { type: "watch", room });
  assert.equal(spectator.token, null);
  for (const path of [`/?room=${room}`, `/api/rooms/${room}`]) assert.equal((await http(server, path)).status, 200);
  assertFields(await spectator.request({ type: "sync" }), { you: "spectator", status: "waiting" });
});

test("a token opens its own room only, and only as written", async (t) => {
  const server = await startServer(t);
  const { room } = await enter(t, server, { type: "create" });
  const elsewhere = await enter(t, server, { type: "create" });
  await enter(t, server, { type: "join", room, token: OWN_TOKEN });
  const stranger = await connect(t, server);
  for (const token of [elsewhere.token, OWN_TOKEN.toUpperCase(), OWN_TOKEN.slice(0, -1), `${OWN_TOKEN}\0`, ""]) {
    assertError(await stranger.request({ type: "resume", room, token }), "bad_token");
  }
});

test("a token reaches nobody but its holder, nor the disk, nor the log", async (t) => {
  const server = await startServer(t, ["--log-level", "debug"]);
  const { x, o, room } = await startGame(t, server, { name: "Findable" });
  const spectator = await enter(t, server, { type: "watch", room });
  await enter(t, server, { type: "resume", room, token: x.token });
  await play({ x, o }, [4, 0]);
  const { body } = await http(server, `/api/rooms/${room}`);
  await server.stop("SIGKILL");

  const disk = Buffer.concat(readdirSync(server.folder).map((name) => readFileSync(join(server.folder, name))));
  assert.ok(disk.includes("Findable"), "the room is on the disk, in a form that a search can find");
  assert.ok(!disk.includes(x.token) && !disk.includes(Buffer.from(x.token, "base64url")));
  assert.ok(!JSON.stringify([o.messages, spectator.messages, body, server.logs]).includes(x.token));
});

test("a move tagged with an earlier ply is stale, though its cell has come free again", async (t) => {
  const game = await startGame(t, await startServer(t));
  const { legal } = await play(game, [0, 1, 2, 4, 3, 5, 7, 6, 8]);
  assert.deepEqual(legal, [0]);
  assertError(await game.o.request({ type: "move", cell: 0, ply: 0 }), "stale");
  assert.equal((await game.o.request({ type: "move", cell: 0, ply: 9 })).moves.length, 10);
});

test("a guarded move that is sent again makes one mark", async (t) => {
  const both = await enter(t, await startServer(t), { type: "create", opponent: "self" });
  const move = { type: "move", cell: 4, game: 1, ply: 0 };
  const [first, second, sync] = await pipeline(both, [move, move, { type: "sync" }]);
  assertError(second, "stale");
  assertFields(sync, { moves: [4], version: first.version });
});

test("a request meant for another game is stale, and changes nothing", async (t) => {
  const both = await enter(t, await startServer(t), { type: "create", opponent: "self" });
  const { version } = await both.request({ type: "new_game", game: 1 });
  for (const request of [
    { type: "move", cell: 4, ply: 0 },
    { type: "resign" },
    { type: "claim" },
    { type: "new_game" },
  ]) {
    for (const game of [1, 3]) assertError(await both.request({ ...request, game }), "stale");
  }
  assertFields(await both.request({ type: "sync" }), { version, game: 2, moves: [] });
});
