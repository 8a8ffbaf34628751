// One reply a request, in order, and nothing else but states.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, enter, play, startGame } from "../support/client.js";
import { assertError, assertFields } from "../support/expect.js";
import { bareConnection, pipeline, replyTo, times } from "../support/requests.js";
import { startServer } from "../support/server.js";
import { until } from "../support/wait.js";

test("a reply carries back the request's id, if it had one", async (t) => {
  const client = await connect(t, await startServer(t));
  assert.deepEqual(await replyTo(client, { type: "ping" }), { type: "pong", protocol: 1 });
  const { MAX_SAFE_INTEGER, MIN_SAFE_INTEGER } = Number;
  for (const id of [0, -1, MAX_SAFE_INTEGER, MIN_SAFE_INTEGER, "", "7", ' "\\\n\0', "a".repeat(64), "😀".repeat(64)]) {
    assert.deepEqual(await replyTo(client, { type: "ping", id }), { type: "pong", protocol: 1, id });
  }
});

test("an error carries back the id too, wherever in the request it stood", async (t) => {
  const client = await connect(t, await startServer(t));
  const refused = [{ type: "sync" }, { type: "dance" }, {}, { type: "move", cell: 9 }, { type: "ping", extra: [{}] }];
  for (const request of refused) {
    assertFields(await replyTo(client, { ...request, id: "last" }), { type: "error", id: "last" });
  }
  assertFields(await replyTo(client, '{"type":"move","cell":1,"cell":2,"id":5}'), { field: "cell", id: 5 });
});

test("an id that is out of bounds is refused, and not carried back", async (t) => {
  const client = await connect(t, await startServer(t));
  for (const id of [2 ** 53, -(2 ** 53), 1.5, true, [1], {}, "a".repeat(65)]) {
    const reply = await replyTo(client, { type: "ping", id });
    assertError(reply, "invalid_request", "id");
    assert.ok(!("id" in reply));
  }
});

test("only the requester's copy of a state has the id", async (t) => {
  const server = await startServer(t);
  const { x, o, room } = await startGame(t, server);
  const otherTab = await enter(t, server, { type: "resume", room, token: x.token });
  const { id, ...state } = await x.request({ type: "move", cell: 4, id: "mine" });
  assert.deepEqual(await otherTab.stateWhere((state) => state.moves.length === 1), state);
  assert.deepEqual(await o.stateWhere((state) => state.moves.length === 1), { ...state, you: "O" });
  await x.request({ type: "ping" });
  assert.equal(x.messages.filter((message) => message.moves?.length === 1).length, 1);
});

test("a script may send a whole session without waiting", async (t) => {
  const client = await connect(t, await startServer(t));
  const script = [
    [{ type: "move", cell: 0 }, "not_in_room"],
    [{ type: "create", opponent: "self" }, "joined"],
    [{ type: "ping" }, "pong"],
    [{ type: "move", cell: 4 }, "state"],
    [{ type: "move", cell: 44 }, "invalid_request"],
    [{ type: "move", cell: 4 }, "cell_taken"],
    [{ type: "resign" }, "state"],
    [{ type: "leave" }, "left"],
    [{ type: "watch", room: "nowhere" }, "room_not_found"],
    [{ type: "create" }, "joined"],
    [{ type: "sync" }, "state"],
  ];
  for (const [id, [request]] of script.entries()) client.send({ ...request, id });
  for (const [id, [, expected]] of script.entries()) {
    const reply = await client.next();
    assert.deepEqual([reply.id, reply.code ?? reply.type], [id, expected]);
    if (expected === "joined") assertFields(await client.next(), { type: "state", id: undefined, room: reply.room });
  }
});

test("replies keep their order while the opponent's changes are pushed between them", async (t) => {
  const { x, o } = await startGame(t, await startServer(t));
  const round = [{ type: "new_game" }, { type: "ping" }, { type: "nonsense" }, { type: "sync" }];
  const requests = times(100, () => round).flat();
  for (const replies of await Promise.all([pipeline(x, requests), pipeline(o, requests)])) {
    assert.deepEqual(
      replies.map((reply) => [reply.id, reply.type]),
      times(400, (index) => [`p${index}`, ["state", "pong", "error", "state"][index % 4]]),
    );
  }
});

test("nothing is sent unasked to a connection that has left its room", async (t) => {
  const server = await startServer(t);
  const game = await startGame(t, server);
  const spectator = await enter(t, server, { type: "watch", room: game.room });
  assert.deepEqual(await replyTo(spectator, { type: "leave" }), { type: "left" });
  await play(game, [0, 4]);
  assert.equal((await replyTo(spectator, { type: "ping" })).type, "pong");
});

test("a reply is one uncompressed text frame, even to a binary request from a client that offers deflate", async (t) => {
  const handshake = [
    "GET /ws HTTP/1.1",
    "Host: localhost",
    "Connection: Upgrade",
    "Upgrade: websocket",
    "Sec-WebSocket-Version: 13",
    `Sec-WebSocket-Key: ${Buffer.alloc(16).toString("base64")}`,
    "Sec-WebSocket-Extensions: permessage-deflate",
  ];
  const link = await bareConnection(t, await startServer(t), `${handshake.join("\r\n")}\r\n\r\n`);
  await until("the handshake is answered", () => link.heard.endsWith("\r\n\r\n"));
  assert.match(link.heard, /^HTTP\/1.1 101 /);
  assert.doesNotMatch(link.heard, /deflate/);

  // The longest reply to be had: an error that names a very long field.
  const request = Buffer.from(JSON.stringify({ type: "ping", ["k".repeat(4070)]: 1 }));
  const [finalBinary, finalText, maskedWithLength, zeroMask] = [0x82, 0x81, 0xfe, [0, 0, 0, 0]];
  link.heard = "";
  link.socket.write(Buffer.from([finalBinary, maskedWithLength, request.length >> 8, request.length, ...zeroMask]));
  link.socket.write(request);
  await until("the reply has come", () => link.heard.endsWith("}"));
  assert.equal(link.heard.charCodeAt(0), finalText);
  assertError(JSON.parse(link.heard.slice(link.heard.indexOf('{"'))), "invalid_request");
});
