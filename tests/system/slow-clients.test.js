// Clients that go silent, stop reading, or come and go in crowds hurt nobody else.
import assert from "node:assert/strict";
import { once } from "node:events";
import { describe, test } from "node:test";
import { connect, enter, play, startGame } from "../support/client.js";
import { assertBetween } from "../support/expect.js";
import { openFiles, residentKiB, reusingMemory } from "../support/process.js";
import { http, pipeline, times, untilConnections } from "../support/requests.js";
import { startServer } from "../support/server.js";
import { until } from "../support/wait.js";

const UNPACED = ["--store", "memory", "--no-rate-limits"];
const newGames = (count) => times(count, () => ({ type: "new_game" }));

describe("slow and silent clients", { concurrency: true, timeout: 60_000 }, () => {
  test("a player who only answers pings stays, and sees a frozen opponent go", async (t) => {
    const { x, o } = await startGame(t, await startServer(t, ["--idle-seconds", "4"]));
    x.socket.pause();
    await o.stateWhere((state) => !state.players.X.connected);
    await once(o.socket, "ping");
    assert.equal((await o.request({ type: "sync" })).players.O.connected, true);
  });

  test("being sent states does not make a silent spectator count as alive", async (t) => {
    const server = await startServer(t, ["--idle-seconds", "4"]);
    const both = await enter(t, server, { type: "create", opponent: "self" });
    const silent = await connect(t, server, { autoPong: false });
    await silent.request({ type: "watch", room: both.room });
    await until("the spectator is dropped", async () => {
      await both.request({ type: "new_game" });
      return silent.socket.readyState === silent.socket.CLOSED;
    });
  });

  test("spectators who stop reading cost little memory and no delay, and later skip to the newest state", async (t) => {
    const server = await startServer(t, UNPACED, reusingMemory);
    const both = await enter(t, server, { type: "create", opponent: "self" });
    const [reader, ...stalled] = await Promise.all(
      times(6, () => enter(t, server, { type: "watch", room: both.room })),
    );
    for (const spectator of stalled) spectator.socket.pause();
    const before = residentKiB(server);
    for (let batch = 0; batch < 40; batch++) {
      await pipeline(both, newGames(200));
      await reader.stateWhere((state) => state.game === both.state.game);
    }
    assertBetween(residentKiB(server) - before, -Infinity, 12 * 1024, "KiB of memory gained");
    for (const spectator of stalled) {
      spectator.socket.resume();
      await spectator.stateWhere((state) => state.game === 8001);
      assertBetween(spectator.messages.length, 3, 1000, "the messages that it had to read");
    }
  });

  test("a client that sends without reading is read more slowly, and loses no reply", async (t) => {
    const server = await startServer(t, UNPACED);
    const both = await enter(t, server, { type: "create", opponent: "self" });
    both.socket.pause();
    const replies = pipeline(both, newGames(8000));
    let previous = 0;
    await until("the server stops reading", async () => {
      const { game } = (await http(server, `/api/rooms/${both.room}`)).json;
      const stopped = game > 1 && game === previous;
      previous = game;
      return stopped;
    });
    assert.ok(previous < 8000);
    both.socket.resume();
    assert.ok((await replies).every((reply, index) => reply.game === index + 2));
  });

  test("a client that never reads again is dropped, though a write to it is stuck", async (t) => {
    const server = await startServer(t, [...UNPACED, "--idle-seconds", "4"]);
    const before = openFiles(server);
    const stuck = await enter(t, server, { type: "create" });
    stuck.socket.pause();
    times(4000, () => stuck.send({ type: "sync" }));
    await until("its socket is closed", () => openFiles(server) <= before);
    assert.equal((await http(server, `/api/rooms/${stuck.room}`)).json.players.X.connected, false);
  });

  test("a client that never answers a close is dropped all the same", async (t) => {
    const server = await startServer(t);
    const before = openFiles(server);
    for (const offence of [times(101, () => "{"), [" ".repeat(5000)]]) {
      const offender = await connect(t, server);
      offender.socket.pause();
      for (const message of offence) offender.send(message);
    }
    await until("both sockets are closed", () => openFiles(server) <= before);
  });
});

test("through bursts of moves, joins and closes, 50 spectators get whole states in order", async (t) => {
  const server = await startServer(t);
  const game = await startGame(t, server);
  const { x, o, room } = game;
  const spectators = await Promise.all(times(50, () => enter(t, server, { type: "watch", room })));
  const entries = [{ type: "watch" }, { type: "join" }, { type: "resume", token: o.token }];
  const passBy = async (index) => {
    const visitor = await connect(t, server);
    for (const request of [{ ...entries[index % 3], room }, { type: "sync" }, { type: "leave" }]) visitor.send(request);
    if (index % 2) visitor.socket.terminate();
    else await visitor.close();
  };
  for (let round = 1; round <= 8; round++) {
    await Promise.all([play(game, [0, 1, 2, 4, 3, 5, 7, 6, 8, 0, 1, 2]), ...times(18, passBy)]);
    for (const player of [x, o]) player.send({ type: "new_game" });
    await Promise.all([x, o].map((player) => player.stateWhere((state) => state.game > round)));
  }
  await untilConnections(server, 52);
  for (const spectator of spectators) {
    await spectator.stateWhere((state) => state.game === 9);
    const versions = spectator.messages.slice(1).map((state) => state.version);
    assert.ok(versions.every((version, index) => version >= (versions[index - 1] ?? 0)));
  }
});
