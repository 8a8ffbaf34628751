// Rooms that nobody uses are deleted, and take nothing with them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connect, enter, play, startGame } from "../support/client.js";
import { assertBetween, assertError } from "../support/expect.js";
import { sqlite } from "../support/process.js";
import { http, metric, pipeline, times, untilStatus } from "../support/requests.js";
import { startServer } from "../support/server.js";
import { until } from "../support/wait.js";

const lasting = (seconds) => ["--room-ttl-seconds", String(seconds), "--no-rate-limits"];
const untilGone = (server, { room }) => untilStatus(server, `/api/rooms/${room}`, 404);

async function abandonedRoom(t, server) {
  const host = await enter(t, server, { type: "create" });
  await host.request({ type: "leave" });
  return host;
}

describe("expiry", { concurrency: true }, () => {
  for (const store of ["memory", "sqlite:rooms.db"]) {
    test(`on ${store} a room goes soon after its time is up, however often HTTP looks at it`, async (t) => {
      const server = await startServer(t, ["--store", store, ...lasting(2)]);
      const { x, o, room } = await startGame(t, server);
      await play({ x, o }, [4]);
      await x.close();
      const emptied = performance.now();
      await o.close();
      await untilGone(server, x);
      assertBetween(performance.now() - emptied, 1950, 8000, "the time until it went");
      assertError(await (await connect(t, server)).request({ type: "resume", room, token: x.token }), "room_not_found");
    });
  }

  test("a room lasts while a player or a spectator is in it, and its whole time after that", async (t) => {
    const server = await startServer(t, lasting(2));
    const player = await enter(t, server, { type: "create" });
    const host = await enter(t, server, { type: "create" });
    const spectator = await enter(t, server, { type: "watch", room: host.room });
    await host.close();
    await untilGone(server, await abandonedRoom(t, server));

    const stayThenGo = async (member) => {
      assert.equal((await member.request({ type: "sync" })).status, "waiting");
      const emptied = performance.now();
      await member.close();
      await untilGone(server, member);
      assertBetween(performance.now() - emptied, 1950, 8000, "the time until it went");
    };
    await Promise.all([player, spectator].map(stayThenGo));
  });

  test("a room that was occupied at a crash expires with nobody looking, and frees its place", async (t) => {
    const server = await startServer(t, [...lasting(1), "--max-rooms", "1"]);
    const { room } = await startGame(t, server);
    await server.restart("SIGKILL");
    const client = await connect(t, server);
    await until("there is space for a room", async () => (await client.request({ type: "create" })).type === "joined");
    assert.equal((await http(server, `/api/rooms/${room}`)).status, 404);
  });

  test("a room whose clock would run for a day expires like any other", async (t) => {
    const server = await startServer(t, lasting(1));
    const { x, o } = await startGame(t, server, { clock: { initial_ms: 86_400_000 } });
    await play({ x, o }, [4, 0]);
    await Promise.all([x.close(), o.close()]);
    await until("no room is stored", async () => (await metric(server, "ttt_rooms")) === 0);
  });

  test("a room leaves memory when it empties, and comes back on demand", async (t) => {
    const server = await startServer(t);
    const { room, token } = await abandonedRoom(t, server);
    await until("no room is in memory", async () => (await metric(server, "ttt_rooms_loaded")) === 0);
    await enter(t, server, { type: "resume", room, token });
    assert.equal(await metric(server, "ttt_rooms_loaded"), 1);
  });

  test("rooms that nobody joins leave nothing in memory or in the store", async (t) => {
    const server = await startServer(t, lasting(1));
    const hosts = await Promise.all(times(20, () => connect(t, server)));
    const requests = times(50, () => [{ type: "create" }, { type: "leave" }]).flat();
    const replies = (await Promise.all(hosts.map((host) => pipeline(host, requests)))).flat();
    assert.equal(replies.filter((reply) => reply.type === "joined").length, 1000);

    await until("no room is stored", async () => (await metric(server, "ttt_rooms")) === 0);
    await until("no room is in memory", async () => (await metric(server, "ttt_rooms_loaded")) === 0);
    await server.stop();
    const rooms = "SELECT (SELECT count(*) FROM records WHERE length(key) = 8) + (SELECT count(*) FROM journal)";
    assert.equal(await sqlite(join(server.folder, "tictactoe.db"), rooms), "0");
  });
});
