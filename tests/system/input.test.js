// Input as people send it: what is forgiven, and what is refused with its cause.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, enter } from "../support/client.js";
import { assertError, assertFields } from "../support/expect.js";
import { http, replyTo } from "../support/requests.js";
import { startServer } from "../support/server.js";
import { until } from "../support/wait.js";

const nested = (depth) => `{"type":"ping","extra":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`;

test("a move means the same however it is spelled", async (t) => {
  const both = await enter(t, await startServer(t), { type: "create", opponent: "self" });
  const spellings = [
    '\r\n\t{ "cell" : 4 ,\n "type" : "move" }\r\n',
    '\ufeff{"type":"move","cell":4}',
    Buffer.from('{"type":"move","cell":4}'),
    '{"type":"move","cell":4,"game":null,"ply":null,"id":null}',
    '{"type":"move","cell":4.0,"ply":-0.0}',
    '{"type":"move","cell":0.4e1}',
    '{"type":" MoVe ","cell":4}',
    '{"\\u0074ype":"m\\u006fve","cell":4}',
  ];
  for (const spelling of spellings) {
    assertFields(await replyTo(both, spelling), { moves: [4], id: undefined });
    await both.request({ type: "new_game" });
  }
  both.socket.send('{"type":"mo', { fin: false });
  assertFields(await replyTo(both, 've","cell":4}'), { moves: [4] });
});

test("listed values take any case and spaces, and null is the default", async (t) => {
  const server = await startServer(t);
  const loud = { type: "CREATE", variant: " Classic", mark: "o ", opponent: "BOT", level: " Easy " };
  const { state } = await enter(t, server, loud);
  assert.deepEqual([state.variant, state.you, state.players.X.bot], ["classic", "O", "easy"]);

  const unset = { variant: null, name: null, mark: null, opponent: null, level: null, seed: null, clock: null };
  const plain = await enter(t, server, { type: "create", ...unset });
  assertFields(plain.state, { variant: "recursive", you: "X", status: "waiting", clock: null });
});

test("a name loses only what would disturb the text around it, and is the same after a restart", async (t) => {
  const server = await startServer(t);
  const kept = ["😀".repeat(32), "محمد", "李 小龍", "👩‍👩‍👧", '"\\/{}%s', "<img src=x onerror=alert(1)>"];
  const cases = [
    ...kept.map((name) => [name, name]),
    [` ${"a".repeat(32)}\t\n`, "a".repeat(32)],
    ["a\u2028b", "ab"],
    ["\u2069\u202Eab", "ab"],
    ["\u200B", null],
    ["", null],
    ["  ", null],
  ];
  const rooms = [];
  for (const [name, shown] of cases) {
    const host = await enter(t, server, { type: "create", name });
    assert.equal(host.state.players.X.name, shown);
    rooms.push([host.room, shown]);
  }
  await server.restart();
  for (const [room, shown] of rooms)
    assert.equal((await http(server, `/api/rooms/${room}`)).json.players.X.name, shown);
});

test("a room code is read as people type it", async (t) => {
  const server = await startServer(t);
  const client = await connect(t, server);
  const room = await until("a code has a 0, a 1 and a letter", async () => {
    for (let attempt = 0; attempt < 20; attempt++) {
      const { room } = await client.request({ type: "create" });
      await client.request({ type: "leave" });
      if (/(?=.*0)(?=.*1)(?=.*[A-Z])/.test(room)) return room;
    }
  });
  const typings = [
    room.toLowerCase(),
    ` ${room.slice(0, 4)} - ${room.slice(4)} `,
    room.replaceAll("0", "O").replaceAll("1", "I"),
    room.replaceAll("0", "o").replaceAll("1", "l"),
  ];
  for (const typed of typings) {
    assert.equal((await enter(t, server, { type: "watch", room: typed })).room, room);
    assert.equal((await http(server, `/api/rooms/${encodeURIComponent(typed)}`)).json.room, room);
  }
  for (const typed of ["", room.slice(1), `${room}0`, `${room}\0`, "UUUUUUUU", "😀😀", "%", "x".repeat(3000)]) {
    assertError(await client.request({ type: "watch", room: typed }), "room_not_found");
  }
});

test("a request that breaks the rules names its field, and changes nothing", async (t) => {
  const both = await enter(t, await startServer(t), { type: "create", opponent: "self" });
  const { version } = both.state;
  const create = (fields) => ({ type: "create", ...fields });
  const cells = ['"4"', "true", "4.5", "4.9", "9", "-1", "4294967300", "18446744073709551620", "null", "[4]", "{}"];
  const offenders = {
    type: [{}, { type: "dance" }, { type: 1 }, { type: null }, { type: "ping\0" }, '{"type":"ping","type":"ping"}'],
    cell: [
      ...cells.map((cell) => `{"type":"move","cell":${cell}}`),
      { type: "move" },
      { type: "ping", cell: 4 },
      '{"type":"move","cell":4,"cell":4}',
    ],
    ply: [
      { type: "move", cell: 4, ply: -1 },
      { type: "resign", ply: 0 },
    ],
    game: [{ type: "resign", game: "1" }],
    accept: [{ type: "new_game", accept: 1 }],
    room: [{ type: "join" }, { type: "watch", room: 12345678 }],
    token: [
      { type: "resume", room: "A" },
      ...["a".repeat(21), "a".repeat(129), `${"a".repeat(22)}=`].map((token) => ({ type: "join", room: "A", token })),
    ],
    variant: [create({ variant: "cubic" }), { type: "match", variant: "" }],
    mark: [create({ mark: "Z" })],
    opponent: [create({ opponent: "stranger" })],
    level: [create({ level: "easy" }), create({ opponent: "bot", level: "impossible" })],
    seed: [create({ seed: 1 }), create({ opponent: "bot", seed: 2 ** 32 }), create({ opponent: "bot", seed: -1 })],
    name: [7, "a".repeat(33), `${"a".repeat(32)}😀`, "a\nb", "a\0b", "a\x7fb", "a\x9fb"].map((name) =>
      create({ name }),
    ),
    clock: [create({ clock: 60000 }), create({ clock: [] })],
    "clock.initial_ms": [
      ...[undefined, 999, 86_400_001, "1000"].map((initial_ms) => create({ clock: { initial_ms } })),
      '{"type":"create","clock":{"initial_ms":1000,"initial_ms":1000}}',
    ],
    "clock.increment_ms": [-1, 60_001].map((increment_ms) => create({ clock: { initial_ms: 1000, increment_ms } })),
    "clock.delay_ms": [create({ clock: { initial_ms: 1000, delay_ms: 0 } })],
    colour: [create({ colour: "red" })],
    "😀": [create({ "😀": 1 })],
    extra: [nested(8)],
  };
  for (const [field, requests] of Object.entries(offenders)) {
    for (const request of requests) assertError(await replyTo(both, request), "invalid_request", field);
  }
  assert.equal((await both.request({ type: "sync" })).version, version);
});

test("JSON that is not an object is an invalid request", async (t) => {
  const client = await connect(t, await startServer(t));
  for (const text of ["null", "4", '"ping"', "true", "[]", '[{"type":"ping"}]']) {
    assertError(await replyTo(client, text), "invalid_request");
  }
});

test("what is not JSON gets a well-formed error, and the connection stays open", async (t) => {
  const client = await connect(t, await startServer(t));
  const halfEmoji = Buffer.from('{"type":"create","name":"😀').subarray(0, -2);
  const texts = ["", " ", "ping", "{'type':'ping'}", '{"type":"ping",}', '{"type":"ping"}{}', '{"type":"ping"} // hi'];
  const broken = [
    '{"type":"ping"}\0',
    '{"type":"ping"}\0 and more',
    '{"type":"create","name":"\\ud83d"}',
    '{"type":"dance","type":1,',
    halfEmoji,
    Buffer.concat([halfEmoji, Buffer.from('"}')]),
    Buffer.from('{"type":"ping"}', "utf16le"),
    nested(9),
    nested(2000),
  ];
  for (const message of [...texts, ...broken]) assertError(await replyTo(client, message), "invalid_json");
  assert.equal((await client.request({ type: "ping" })).type, "pong");
});

test("an error about a long run of emoji is never cut in the middle of one", async (t) => {
  const client = await connect(t, await startServer(t));
  for (const padding of ["", "a", "aa", "aaa"]) {
    const text = padding + "😀".repeat(900);
    for (const request of [{ type: text }, { type: "ping", [text]: 1 }, { type: "create", name: text }]) {
      const reply = await replyTo(client, request);
      assertError(reply, "invalid_request");
      assert.doesNotMatch(JSON.stringify(reply), /\ufffd/);
    }
  }
});
