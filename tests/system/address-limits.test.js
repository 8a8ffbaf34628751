// Rates that are counted for each address. Linux lets a client call from any of 127.0.0.0/8.
import assert from "node:assert/strict";
import { once } from "node:events";
import { describe, test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { connect, enter, play, startGame } from "../support/client.js";
import { assertBetween, assertError } from "../support/expect.js";
import { needingOpenFiles } from "../support/process.js";
import { bareConnection, http, pipeline, times } from "../support/requests.js";
import { startServer } from "../support/server.js";
import { until } from "../support/wait.js";

const MEMORY = ["--store", "memory"];
const OTHER_ADDRESS = { localAddress: "127.0.0.2" };
const UNKNOWN = { type: "watch", room: "00000000" };
const withCode = (replies, code) => replies.filter((reply) => (reply.code ?? reply.type) === code);
const secondsSince = (start) => (performance.now() - start) / 1000;

/** The replies to 1,500 requests for a room, made by three connections in turn to stay within each one's burst. */
async function askForManyRooms(t, server, request) {
  const requests = times(500, () => [request, { type: "leave" }]).flat();
  const replies = [];
  for (let turn = 0; turn < 3; turn++) replies.push(...(await pipeline(await connect(t, server), requests)));
  return replies;
}

/** Spends the allowance of misses. It refills as the test runs, so `refused` may need another try. */
function untilRefused(guesser, refused) {
  return until("a look-up is refused", async () => {
    await pipeline(
      guesser,
      times(110, () => UNKNOWN),
    );
    return refused();
  });
}

describe("rates for one address", { concurrency: true }, () => {
  for (const type of ["create", "match"]) {
    test(`${type} makes 1,000 rooms in a burst and 20 a second, then says when to try again`, async (t) => {
      const server = await startServer(t, MEMORY);
      const started = performance.now();
      const replies = await askForManyRooms(t, server, { type });
      assertBetween(withCode(replies, "joined").length, 1000, 1001 + 20 * secondsSince(started), "rooms made");
      const { retry_after_ms } = withCode(replies, "rate_limited").at(-1);
      assertBetween(retry_after_ms, 1, 50, "retry_after_ms");

      await delay(retry_after_ms + 1); // The wait is the promise under test.
      assert.equal((await (await connect(t, server)).request({ type })).type, "joined");
      const neighbour = await connect(t, server, OTHER_ADDRESS);
      const burst = await pipeline(neighbour, times(200, () => [{ type }, { type: "leave" }]).flat());
      assert.equal(withCode(burst, "joined").length, 200);
    });
  }

  test("unknown codes, bad tokens and HTTP misses share 100 in a burst and 2 a second", async (t) => {
    const server = await startServer(t);
    const { room } = await enter(t, server, { type: "create" });
    const started = performance.now();
    for (let miss = 0; miss < 30; miss++) assert.equal((await http(server, "/api/rooms/00000000")).status, 404);
    const guesses = times(100, () => [UNKNOWN, { type: "resume", room, token: "a".repeat(22) }]).flat();
    const refusals = withCode(await pipeline(await connect(t, server), guesses), "rate_limited");
    assertBetween(230 - refusals.length, 100, 101 + 2 * secondsSince(started), "misses answered");
    assertBetween(refusals[0].retry_after_ms, 1, 500, "retry_after_ms");
  });

  test("guesses made at once over many connections get no more answers than the burst", async (t) => {
    const server = await startServer(t);
    const guessers = await Promise.all(times(200, () => connect(t, server)));
    const started = performance.now();
    const replies = await Promise.all(
      guessers.map((guesser, index) => guesser.request({ type: "watch", room: String(index).padStart(8, "0") })),
    );
    assertBetween(withCode(replies, "room_not_found").length, 100, 101 + 2 * secondsSince(started), "misses answered");
  });

  test("guesses made at once that get past the limit together are all paid for", async (t) => {
    const server = await startServer(t);
    const guessers = await Promise.all(times(100, () => connect(t, server)));
    await pipeline(
      guessers[0],
      times(99, () => UNKNOWN),
    );
    // Frozen, the server finds them all waiting, and looks them up before any has missed.
    server.process.kill("SIGSTOP");
    const guesses = guessers.map((guesser) => guesser.request(UNKNOWN));
    server.process.kill("SIGCONT");
    await Promise.all(guesses);
    const refusal = await guessers[0].request(UNKNOWN);
    assertError(refusal, "rate_limited");
    assert.ok(refusal.retry_after_ms > 500, "the wait is for more than one miss");
  });

  test("a guesser is refused real rooms too, so a refusal tells nothing", async (t) => {
    const server = await startServer(t);
    const { room } = await startGame(t, server);
    const guesser = await connect(t, server);
    const token = "a".repeat(22);
    for (const request of [{ type: "watch" }, { type: "join" }, { type: "join", token }, { type: "resume", token }]) {
      await untilRefused(guesser, async () => {
        const reply = await (await connect(t, server)).request({ ...request, room });
        return reply.code === "rate_limited";
      });
    }
    const { json, headers } = await untilRefused(guesser, async () => {
      const answer = await http(server, `/api/rooms/${room}`);
      return answer.status === 429 && answer;
    });
    assertError(json, "rate_limited");
    assert.deepEqual([json.retry_after_ms > 0, headers["retry-after"]], [true, "1"]);
    assert.equal((await http(server, `/api/rooms/${room}`, OTHER_ADDRESS)).status, 200);
  });

  test("a valid token always passes, beside a guesser on the same address", async (t) => {
    const server = await startServer(t);
    const { x, room } = await startGame(t, server);
    const client = await connect(t, server);
    for (const type of ["resume", "join"]) {
      const requests = [...times(200, () => UNKNOWN), { type, room, token: x.token }, { type: "leave" }];
      const [lastGuess, entry] = (await pipeline(client, requests)).slice(-3);
      assert.equal(lastGuess.type, "error");
      assert.equal(entry.type, "joined");
    }
  });

  test("look-ups that find their room cost nothing", async (t) => {
    const server = await startServer(t);
    const { room } = await startGame(t, server);
    const requests = times(150, () => [{ type: "join", room }, { type: "watch", room }, { type: "leave" }]).flat();
    assert.equal(withCode(await pipeline(await connect(t, server), requests), "joined").length, 150);
  });

  test(
    "1,000 players behind one address load the page, connect and play, with no error",
    needingOpenFiles(2500),
    async (t) => {
      const server = await startServer(t, MEMORY);
      // As a browser does, each keeps the page's connection open while it makes the WebSocket's.
      const loadPage = async () => {
        const link = await bareConnection(t, server, "HEAD / HTTP/1.1\r\nHost: a\r\n\r\n");
        await Promise.race([once(link.socket, "data"), link.closed]);
        assert.match(link.heard, /^HTTP\/1.1 200/);
      };
      const endings = await Promise.all(
        times(500, async () => {
          await Promise.all(times(2, loadPage));
          return play(await startGame(t, server), [0, 3, 1, 4, 2]);
        }),
      );
      assert.deepEqual(new Set(endings.map((state) => state.status)), new Set(["finished"]));
    },
  );

  test("--no-rate-limits lifts both rates", async (t) => {
    const server = await startServer(t, [...MEMORY, "--no-rate-limits"]);
    assert.equal(withCode(await askForManyRooms(t, server, { type: "create" }), "joined").length, 1500);
    assert.equal(withCode(await askForManyRooms(t, server, UNKNOWN), "room_not_found").length, 1500);
  });
});
