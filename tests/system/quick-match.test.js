// Pairing strangers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, enter, play } from "../support/client.js";
import { assertError, assertFields } from "../support/expect.js";
import { http, pipeline, times, untilStatus } from "../support/requests.js";
import { assertCrowdIsPaired } from "../support/seekers.js";
import { startServer } from "../support/server.js";

const seek = (t, server, fields) => enter(t, server, { type: "match", ...fields });

test("the first seeker waits and the second is paired, on 60 s + 2 s from the first move", async (t) => {
  const server = await startServer(t);
  const first = await seek(t, server, { name: "Ada" });
  assertFields(first.state, { status: "waiting", variant: "recursive" });
  const second = await seek(t, server, { name: "Bo" });
  const { room, you, players, clock } = await first.stateWhere((state) => state.status === "playing");
  assert.deepEqual([room, players[you].name, players[second.state.you].name], [second.room, "Ada", "Bo"]);
  assertFields(clock, { initial_ms: 60_000, increment_ms: 2000, running: "X", O: 60_000 });

  const game = { x: first, o: second };
  assert.equal((await play(game, [4])).clock.running, "O");
  await first.request({ type: "new_game" });
  assertFields((await second.request({ type: "new_game" })).clock, { running: "X", O: 60_000 });
});

test("seekers of different variants do not meet", async (t) => {
  const server = await startServer(t);
  const classic = await seek(t, server, { variant: "classic" });
  const recursive = await seek(t, server);
  assert.equal(recursive.state.status, "waiting");
  assert.equal((await seek(t, server, { variant: "classic" })).room, classic.room);
  assert.equal((await seek(t, server, { variant: "recursive" })).room, recursive.room);
});

test("forty seekers at once make twenty games", async (t) => {
  await assertCrowdIsPaired(t, [await startServer(t)], 40);
});

test("marks are drawn at random", async (t) => {
  const server = await startServer(t);
  const [first, second] = await Promise.all(times(2, () => connect(t, server)));
  const marks = new Set();
  for (let pairing = 0; pairing < 40; pairing++) {
    for (const seeker of [first, second]) await seeker.request({ type: "match" });
    marks.add(second.state.you);
    for (const seeker of [first, second]) await seeker.request({ type: "leave" });
  }
  assert.deepEqual([...marks].sort(), ["O", "X"]);
});

const departures = {
  leaves: (seeker) => seeker.request({ type: "leave" }),
  drops: (seeker, server) => {
    seeker.socket.terminate();
    return untilStatus(server, `/api/rooms/${seeker.room}`, 404);
  },
  "was waiting at a crash": (_, server) => server.restart("SIGKILL"),
  "was waiting at a clean stop": (_, server) => server.restart("SIGTERM"),
};

for (const [how, depart] of Object.entries(departures)) {
  test(`a seeker who ${how} is never paired, and their room is gone`, async (t) => {
    const server = await startServer(t, ["--no-rate-limits"]);
    const gone = await seek(t, server);
    await depart(gone, server);
    const next = await seek(t, server);
    assert.equal(next.state.status, "waiting");
    assert.equal((await seek(t, server)).room, next.room);
    const resume = { type: "resume", room: gone.room, token: gone.token };
    assertError(await (await connect(t, server)).request(resume), "room_not_found");
  });
}

test("a seeker who keeps changing their mind is not paired with themselves, and uses up no rooms", async (t) => {
  const seeker = await connect(t, await startServer(t, ["--max-rooms", "1"]));
  await pipeline(seeker, times(30, () => [{ type: "match" }, { type: "leave" }]).flat());
  assert.deepEqual(
    seeker.messages.map((message) => message.status ?? message.code ?? message.type),
    times(30, () => ["joined", "waiting", "left"]).flat(),
  );
});

test("a waiting seeker's room cannot be joined by its code", async (t) => {
  const server = await startServer(t);
  const { room } = await seek(t, server);
  assertError(await (await connect(t, server)).request({ type: "join", room }), "room_full");
  assert.equal((await seek(t, server)).room, room);
});

test("a seeker is paired though the server is full, and the game outlasts their leaving", async (t) => {
  const server = await startServer(t, ["--max-rooms", "1"]);
  const pair = [await seek(t, server), await seek(t, server)];
  for (const player of pair) await player.request({ type: "leave" });
  assert.equal((await http(server, `/api/rooms/${pair[0].room}`)).json.status, "playing");
});

test("a seeker has left with their close frame, however long their socket lingers", async (t) => {
  const server = await startServer(t);
  const leaver = await seek(t, server);
  leaver.socket.pause();
  leaver.socket.close();
  // Its answer shows that the server has dealt with the frame sent before it.
  await (await connect(t, server)).request({ type: "ping" });
  assertFields((await seek(t, server)).state, { status: "waiting" });
});
