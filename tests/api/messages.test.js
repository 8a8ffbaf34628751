// Makes the real server send every kind of message, and holds each against its schema.
import assert from "node:assert/strict";
import test from "node:test";
import { connect, enter, play, startGame } from "../support/client.js";
import { setSoftLimit } from "../support/process.js";
import { startServer } from "../support/server.js";
import { until } from "../support/wait.js";
import { assertDocumented, errorCodes, reasons, serverTypes } from "./schema.js";

const CIRCLE = [0, 1, 7, 4, 2, 6, 3, 5, 8];

/** Sends each request in turn, as it is, and waits until all are answered. */
async function sendAll(client, requests) {
  for (const request of requests) client.send(request);
  await client.request({ type: "ping" });
}

/** Each resolves to the clients whose messages are to be checked. */
const SCENES = {
  async "games that end on the board"(t, server) {
    const games = [
      ["recursive", [0, 3, 1, 4, 2]],
      ["recursive", [...CIRCLE, ...CIRCLE, ...CIRCLE].slice(0, 26)],
      ["classic", CIRCLE],
    ];
    const clients = [];
    for (const [variant, cells] of games) {
      const game = await startGame(t, server, { variant, name: "Ада 😀" });
      clients.push(game.x, game.o, await enter(t, server, { type: "watch", room: game.room }));
      await play(game, cells);
      await sendAll(game.x, [{ type: "resign" }, { type: "new_game" }]);
      await sendAll(game.o, [{ type: "new_game" }, { type: "resign" }]);
    }
    return clients;
  },

  async "a clock that runs out"(t, server) {
    const game = await startGame(t, server, { clock: { initial_ms: 1000, increment_ms: 10 } });
    await play(game, [4, 0]);
    await game.o.stateWhere((state) => state.status === "finished");
    return [game.o];
  },

  async "a player who stays away"(t, server) {
    const { x, o } = await startGame(t, server);
    await x.request({ type: "claim" });
    await o.request({ type: "leave" });
    await until("the claim succeeds", async () => (await x.request({ type: "claim" })).outcome);
    return [x, o];
  },

  async "other kinds of room"(t, server) {
    const requests = [
      ...["easy", "medium", "perfect"].map((level) => ({ type: "create", opponent: "bot", mark: "O", level })),
      ...[{ type: "create", opponent: "self" }, { type: "match" }, { type: "match" }],
    ];
    const clients = [];
    for (const request of requests) clients.push(await enter(t, server, request));
    for (const client of clients) await client.request({ type: "sync", id: "text" });
    return clients;
  },

  async "refused requests"(t, server) {
    const { x, o, room } = await startGame(t, server);
    const move = (cell, guards) => ({ type: "move", cell, ...guards });
    await sendAll(x, ["{", "[]", move(9), { type: "match" }, move(4, { ply: 3 }), move(4), move(0)]);
    await sendAll(o, [move(4)]);
    const stranger = await connect(t, server);
    await sendAll(stranger, [
      { type: "sync" },
      { type: "resume", room, token: "a".repeat(22) },
      { type: "join", room },
      { type: "watch", room },
      { type: "resign" },
    ]);
    return [x, o, stranger];
  },

  async "a server at its limits"(t) {
    const server = await startServer(t, ["--max-rooms", "1"]);
    const host = await enter(t, server, { type: "create", opponent: "self" });
    const guesser = await connect(t, server);
    await sendAll(guesser, [{ type: "create" }, ...Array(200).fill({ type: "watch", room: "4T9WQH2C" })]);
    // With no room left for its files to grow, the store fails.
    await setSoftLimit(server, "fsize", 1);
    await host.request({ type: "move", cell: 4 });
    await server.stop("SIGKILL");
    return [host, guesser];
  },
};

test("everything that the server sends is in the document, and the reverse", async (t) => {
  const server = await startServer(t, ["--grace-seconds", "1"]);
  const heard = [];
  for (const [name, scene] of Object.entries(SCENES)) {
    await t.test(name, async (t) => {
      const messages = (await scene(t, server)).flatMap((client) => client.messages);
      for (const message of messages) assertDocumented(message);
      heard.push(...messages);
    });
  }
  const all = (pick) => new Set(heard.map(pick).filter(Boolean));
  assert.deepEqual(
    all((message) => message.type),
    new Set(serverTypes),
  );
  assert.deepEqual(
    all((message) => message.code),
    new Set(errorCodes),
  );
  assert.deepEqual(
    all((message) => message.outcome?.reason),
    new Set(reasons),
  );
});

test("the HTTP API's answers are in the document", async (t) => {
  const server = await startServer(t);
  const { room } = await startGame(t, server);
  const statuses = {
    [`rooms/${room}`]: 200,
    "rooms/4T9WQH2C": 404,
    analysis: 200,
    [`analysis?moves=${[...CIRCLE, ...CIRCLE, ...CIRCLE].slice(0, 26)}`]: 200,
    [`analysis?variant=classic&moves=${CIRCLE}`]: 200,
    "analysis?moves=0,3,1,4,2": 200,
    "analysis?variant=chess": 400,
    nothing: 404,
  };
  for (const [path, status] of Object.entries(statuses)) {
    const response = await fetch(`${server.url}/api/${path}`);
    assert.equal(response.status, status, path);
    assertDocumented(await response.json());
  }
});
