// Pairing strangers over real sockets, and across real restarts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, enter } from "../support/client.js";
import { assertError, assertFields } from "../support/expect.js";
import { untilStatus } from "../support/requests.js";
import { assertCrowdIsPaired } from "../support/seekers.js";
import { startServer } from "../support/server.js";

const seek = (t, server) => enter(t, server, { type: "match" });

test("forty seekers at once make twenty games", async (t) => {
  await assertCrowdIsPaired(t, [await startServer(t)], 40);
});

const departures = {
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

test("a seeker has left with their close frame, however long their socket lingers", async (t) => {
  const server = await startServer(t);
  const leaver = await seek(t, server);
  leaver.socket.pause();
  leaver.socket.close();
  // Its answer shows that the server has dealt with the frame sent before it.
  await (await connect(t, server)).request({ type: "ping" });
  assertFields((await seek(t, server)).state, { status: "waiting" });
});
