// SIGTERM and SIGINT.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { connect, enter, play, startGame } from "../support/client.js";
import { startCluster } from "../support/cluster.js";
import { assertBetween, stored } from "../support/expect.js";
import { startLoad } from "../support/load.js";
import { bareConnection, handshakeStatus, http, times } from "../support/requests.js";
import { startServer } from "../support/server.js";
import { untilSynced } from "../support/timing.js";

async function assertStopsInTime(server, signal) {
  const started = performance.now();
  assert.deepEqual(await server.stop(signal), { code: 0, signal: null }, server.logs);
  assertBetween(performance.now() - started, 0, 3000, "the time to stop");
}

describe("stopping", { concurrency: true, timeout: 60_000 }, () => {
  for (const signal of ["SIGTERM", "SIGINT"]) {
    test(`${signal} closes with 1001 and exits 0 within 3 s, whoever is stalled`, async (t) => {
      const server = await startServer(t, ["--no-rate-limits"]);
      const { x, o, room } = await startGame(t, server);
      const [frozen, stuck] = await Promise.all(times(2, () => enter(t, server, { type: "watch", room })));
      for (const stalled of [frozen, stuck]) stalled.socket.pause();
      times(3000, () => stuck.send({ type: "sync" }));
      for (const text of ["", "GET / HT", "GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"])
        await bareConnection(t, server, text);
      const shown = await play({ x, o }, [4, 0, 8]);

      const refusesNewcomers = async () => {
        assert.deepEqual(await Promise.all([x.closed, o.closed]), [1001, 1001]);
        assert.notEqual(await handshakeStatus(t, server).catch((error) => error.code), 101);
      };
      await Promise.all([assertStopsInTime(server, signal), refusesNewcomers()]);
      await server.start();
      assert.deepEqual(stored((await http(server, `/api/rooms/${room}`)).json), stored(shown));
    });
  }

  test("a connection that is already open hears that the server is not ready", async (t) => {
    const server = await startServer(t);
    const probe = await bareConnection(t, server, "GET /readyz HTTP/1.1\r\n");
    const [player, stalled] = await Promise.all(times(2, () => connect(t, server)));
    stalled.socket.pause();
    const stopped = server.stop();
    await player.closed;
    probe.socket.write("Host: a\r\n\r\n");
    await probe.closed;
    assert.match(probe.heard, /^HTTP\/1.1 503/);
    await stopped;
  });

  test("a client that is being slowed still gets its 1001", async (t) => {
    const server = await startServer(t);
    const script = await enter(t, server, { type: "create" });
    times(3000, () => script.send({ type: "ping" }));
    for (let heard = 0; heard < 1010; heard++) await script.next();
    await assertStopsInTime(server, "SIGTERM");
    assert.equal(await script.closed, 1001);
  });

  test("a flag does not fall while the server is stopping", async (t) => {
    const server = await startServer(t);
    const game = await startGame(t, server, { clock: { initial_ms: 3000 } });
    // This client never answers the close, which holds the stop for a second. The flag is due within that second.
    (await connect(t, server)).socket.pause();
    await play(game, [4, 0]);
    await untilSynced(game.x, (state) => state.clock.X < 800);
    const signalled = performance.now();
    await server.stop("SIGTERM");
    assertBetween(performance.now() - signalled, 800, 3000, "the time for which the stop was held");
    await server.start();
    assert.equal((await http(server, `/api/rooms/${game.room}`)).json.status, "playing");
  });

  test("stops under load lose nothing", async (t) => {
    const server = await startServer(t, ["--no-rate-limits"]);
    const load = startLoad(t, [server], 10);
    for (let stop = 0; stop < 3; stop++) {
      await load.advance(100);
      await assertStopsInTime(server, "SIGTERM");
      await server.start();
    }
    await load.finish();
  });

  test("a frozen Redis does not hold up the stop", async (t) => {
    const { redis, nodes } = await startCluster(t, 1);
    const { x } = await startGame(t, nodes[0]);
    redis.freeze();
    x.send({ type: "move", cell: 4 });
    await assertStopsInTime(nodes[0], "SIGTERM");
    assert.equal(await x.closed, 1001);
  });
});
