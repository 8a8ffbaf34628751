// Clocks in real time. Their arithmetic is tested, without waiting, in the unit tests.
import assert from "node:assert/strict";
import { existsSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { enter, play, startGame } from "../support/client.js";
import { assertBetween, assertError, assertFields } from "../support/expect.js";
import { withSanitizerOption } from "../support/process.js";
import { http, metric } from "../support/requests.js";
import { scratchFolder, startServer } from "../support/server.js";
import { flagFalls, untilSynced } from "../support/timing.js";
import { until } from "../support/wait.js";

const timed = (initial_ms, increment_ms) => ({ clock: { initial_ms, increment_ms } });

describe("clocks", { concurrency: true }, () => {
  test("each side's first move is untimed and earns nothing, and later ones earn the increment", async (t) => {
    const server = await startServer(t);
    const game = await startGame(t, server, timed(1000, 60_000));
    const untouched = { initial_ms: 1000, increment_ms: 60_000, X: 1000, O: 1000, running: null };
    await flagFalls(t, server, 1000);
    assert.deepEqual((await play(game, [4])).clock, untouched);

    const long = await startGame(t, server, timed(600_000, 60_000));
    const started = performance.now();
    assertFields((await play(long, [4, 0])).clock, { running: "X", O: 600_000 });
    await untilSynced(long.x, (state) => state.clock.X < 599_900);
    const { clock } = await play(long, [8]);
    assert.equal(clock.running, "O");
    assertBetween(660_000 - clock.X, 100, performance.now() - started + 1, "the time charged to X");
  });

  test("when the player to move vanishes, the result is pushed within 100 ms with nobody asking", async (t) => {
    const server = await startServer(t);
    const lateness = async () => {
      const { x, o } = await startGame(t, server, timed(1000));
      await play({ x, o }, [4]);
      const started = performance.now();
      await o.request({ type: "move", cell: 0 });
      const answered = performance.now();
      x.socket.terminate();
      const { outcome, clock } = await o.stateWhere((state) => state.outcome);
      assert.ok(performance.now() - started >= 999, "the flag did not fall early");
      assert.deepEqual(outcome, { winner: "O", reason: "timeout", lines: [] });
      assertFields(clock, { X: 0, O: 1000, running: null });
      return performance.now() - answered - 1000;
    };
    // A busy machine may delay any one message, but a late timer delays them all.
    let best = Infinity;
    for (let attempt = 0; attempt < 5 && best > 100; attempt++) best = await lateness();
    assertBetween(best, -Infinity, 100, "the lateness");
  });

  test("a move that comes after the flag loses, though the timer could not run", async (t) => {
    const [server, other] = await Promise.all([startServer(t), startServer(t)]);
    const { x, o } = await startGame(t, server, timed(1000));
    await play({ x, o }, [4, 0]);
    server.process.kill("SIGSTOP");
    await flagFalls(t, other, 1000);
    const reply = x.request({ type: "move", cell: 8 });
    server.process.kill("SIGCONT");
    assertError(await reply, "not_playing");
    assertFields(await o.stateWhere((state) => state.outcome), { moves: [4, 0], turn: null });
  });

  test("a flag falls in a room that everyone has left", async (t) => {
    const server = await startServer(t);
    const { x, o, room } = await startGame(t, server, timed(1000));
    await play({ x, o }, [4, 0]);
    await Promise.all([x.close(), o.close()]);
    // Looking at the room would itself bring it up to date.
    await until("a game is lost on time", () =>
      metric(server, 'ttt_games_total{reason="timeout",variant="recursive"}'),
    );
    assert.equal((await http(server, `/api/rooms/${room}`)).json.outcome?.reason, "timeout");
  });

  for (const signal of ["SIGKILL", "SIGTERM"]) {
    test(`after ${signal} and a long outage, the side to move has its whole turn again`, async (t) => {
      const [server, other] = await Promise.all([startServer(t), startServer(t)]);
      const { x, o, room } = await startGame(t, server, timed(4000));
      await play({ x, o }, [4, 0]);
      await untilSynced(x, (state) => state.clock.X < 3500);
      await server.stop(signal);
      await flagFalls(t, other, 4000);

      const restarted = performance.now();
      const successor = await startServer(t, [], { cwd: server.folder });
      const back = await enter(t, successor, { type: "resume", room, token: o.token });
      assertFields(back.state.clock, { running: "X", O: 4000 });
      assertBetween(4000 - back.state.clock.X, 0, performance.now() - restarted + 1, "the time charged to X");
      assert.equal((await back.stateWhere((state) => state.outcome)).outcome.reason, "timeout");
    });
  }

  test("a step of the system clock flags nobody, and ends nobody's grace", async (t) => {
    const offsetFile = join(scratchFolder(t), "offset");
    const setOffset = (offset) => {
      writeFileSync(`${offsetFile}.new`, offset);
      renameSync(`${offsetFile}.new`, offsetFile);
    };
    setOffset("+0");
    const library = readdirSync("/usr/lib").map((arch) => `/usr/lib/${arch}/faketime/libfaketimeMT.so.1`);
    const env = {
      LD_PRELOAD: library.find(existsSync) ?? assert.fail("this test needs libfaketime"),
      FAKETIME_TIMESTAMP_FILE: offsetFile,
      FAKETIME_NO_CACHE: "1",
      DONT_FAKE_MONOTONIC: "1",
      ...withSanitizerOption("verify_asan_link_order=0"),
    };
    const server = await startServer(t, [], { env });
    const { x, o } = await startGame(t, server, timed(600_000));
    const started = performance.now();
    await play({ x, o }, [4, 0]);
    await x.close();
    await o.stateWhere((state) => !state.players.X.connected);

    for (const offset of ["-2y", "+2y"]) {
      setOffset(offset);
      await flagFalls(t, server, 1000);
      const { clock, players } = await o.request({ type: "sync" });
      assertBetween(600_000 - clock.X, 1000, performance.now() - started + 1, "the time charged to X");
      assertBetween(60_000 - players.X.grace_ms, 1000, performance.now() - started + 1, "the grace spent");
    }
    await server.stop();
    const yearLogged = Number(/\b\d{4}(?=-)/.exec(server.logs.trim().split("\n").at(-1)));
    assert.ok(yearLogged > new Date().getFullYear(), `the server's clock did step:\n${server.logs}`);
  });
});
