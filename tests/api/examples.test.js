import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { describe, test } from "node:test";
import { enter } from "../support/client.js";
import { freePort } from "../support/ports.js";
import { defer, startServer } from "../support/server.js";
import { until } from "../support/wait.js";
import { playToTheEnd, roomOf, startBot, stateOf } from "./bots.js";

/** The bot must end well, and tell of its last room's game just what the server does. */
async function assertFinishes(server, bot, file) {
  const { code, stdout, stderr } = await bot.ended;
  assert.equal(code, 0, stderr);
  const [, room, report] = /room (\w{8})\n(played .*)\n$/.exec(stdout);
  const state = await stateOf(server, room);
  const mark = state.players.X.name === file ? "X" : "O";
  assert.match(state.outcome.reason, /^(line|repetition)$/);
  assert.equal(report, `played ${mark}, winner ${state.outcome.winner} by ${state.outcome.reason}`);
  return state;
}

for (const [file, other] of [
  ["bot.py", "bot.mjs"],
  ["bot.mjs", "bot.py"],
]) {
  describe(file, { concurrency: 3 }, () => {
    test(`creates a room and plays ${other}, which joins`, async (t) => {
      const server = await startServer(t);
      const host = startBot(t, server, file, "create");
      const guest = startBot(t, server, other, "join", await roomOf(host));
      const { players } = await assertFinishes(server, host, file);
      await assertFinishes(server, guest, other);
      assert.deepEqual([players.X.name, players.O.name], [file, other]);
    });

    test("plays the built-in bot", async (t) => {
      const server = await startServer(t);
      const { players } = await assertFinishes(server, startBot(t, server, file, "computer"), file);
      assert.equal(players.O.bot, "medium");
    });

    test("resumes its game after the server is killed", async (t) => {
      const server = await startServer(t);
      const host = await enter(t, server, { type: "create" });
      const bot = startBot(t, server, file, "join", host.room);
      await host.stateWhere((state) => state.status === "playing");
      await host.request({ type: "move", cell: 4 });
      const { moves } = await host.stateWhere((state) => state.moves.length === 2);

      await server.stop("SIGKILL");
      await until("the bot has been refused once", () => bot.stderr.match(/reconnecting/g)?.length >= 2);
      await server.start();
      await playToTheEnd(await enter(t, server, { type: "resume", room: host.room, token: host.token }));
      assert.deepEqual((await assertFinishes(server, bot, file)).moves.slice(0, 2), moves);
    });

    test(`queues again after a restart, and is matched with ${other}`, async (t) => {
      const server = await startServer(t);
      const first = startBot(t, server, file, "match");
      await roomOf(first);
      await server.restart("SIGTERM");
      await first.printed(/room .*\nroom /);
      const second = startBot(t, server, other, "match");
      const { room } = await assertFinishes(server, first, file);
      assert.equal((await assertFinishes(server, second, other)).room, room);
    });

    test(`plays ${other} for --games under its --name, and both give the score`, async (t) => {
      const server = await startServer(t);
      const host = startBot(t, server, file, "create", "--name", "Ада", "--variant", "classic", "--games", "5");
      const room = await roomOf(host);
      const guest = startBot(t, server, other, "join", "--games=5", room);
      const [hostEnd, guestEnd] = await Promise.all([host.ended, guest.ended]);
      assert.deepEqual([hostEnd.code, guestEnd.code], [0, 0], hostEnd.stderr + guestEnd.stderr);

      const { variant, game, players, draws } = await stateOf(server, room);
      assert.deepEqual([variant, game, players.X.name, players.O.name], ["classic", 5, "Ада", other]);
      assert.deepEqual(hostEnd.stdout.match(/(?<=^played )./gm), [..."XOXOX"]);
      assert.ok(hostEnd.stdout.endsWith(`score: ${players.X.wins} won, ${players.O.wins} lost, ${draws} drawn\n`));
      assert.ok(guestEnd.stdout.endsWith(`score: ${players.O.wins} won, ${players.X.wins} lost, ${draws} drawn\n`));
    });

    test("asks again for a rematch after a restart, and counts no game twice", async (t) => {
      const server = await startServer(t);
      const host = await enter(t, server, { type: "create" });
      const bot = startBot(t, server, file, "join", host.room, "--games", "2");
      await host.stateWhere((state) => state.status === "playing");
      await host.request({ type: "resign" });
      await host.stateWhere((state) => state.players.O.wants_new_game);

      await server.restart("SIGKILL");
      const back = await enter(t, server, { type: "resume", room: host.room, token: host.token });
      await back.request({ type: "new_game" });
      await back.stateWhere((state) => state.game === 2);
      await back.request({ type: "resign" });
      assert.deepEqual((await bot.ended).stdout.match(/^(played|score).*/gm), [
        "played O, winner O by resignation",
        "played X, winner X by resignation",
        "score: 2 won, 0 lost, 0 drawn",
      ]);
    });

    test("says why it cannot connect, and tries again", async (t) => {
      const closing = createServer((socket) => socket.once("data", () => socket.end())).listen(0, "127.0.0.1");
      defer(t, () => closing.close());
      await once(closing, "listening");
      const causes = {
        [`ws://127.0.0.1:${await freePort()}/ws`]: /ECONNREFUSED|Connect call failed/,
        [`${(await startServer(t)).wsUrl}s`]: /HTTP 404/,
        [`ws://127.0.0.1:${closing.address().port}/ws`]: /closed|valid HTTP response/,
      };
      for (const [wsUrl, cause] of Object.entries(causes)) {
        const bot = startBot(t, { wsUrl }, file, "create");
        await until("it has tried twice", () => bot.stderr.match(/^reconnecting.*\n/gm)?.length >= 2);
        assert.match(bot.stderr, cause);
        bot.process.kill();
      }
    });

    test("reaches a local server whatever http_proxy says", async (t) => {
      const server = await startServer(t);
      const env = { http_proxy: `http://127.0.0.1:${await freePort()}`, no_proxy: "", NO_PROXY: "" };
      await assertFinishes(server, startBot(t, { ...server, env }, file, "computer"), file);
    });

    test("names what is wrong with its command line", async (t) => {
      const server = await startServer(t);
      for (const [flags, cause] of [
        [["--url", "nowhere"], /nowhere isn't a/],
        [["--games", "0"], /--games must be 1 or more/],
        [["--gmes", "2"], /--gmes/],
        [["--variant", "chess"], /variant must be/],
        [["--level", "easy"], /level/],
        [["--forever"], /--forever goes only with match/],
      ]) {
        const { code, stderr } = await startBot(t, server, file, "create", ...flags).ended;
        assert.ok(code > 0, stderr);
        assert.match(stderr, cause);
        assert.doesNotMatch(stderr, /Traceback|\n +at /);
      }
    });

    test("says why it was refused, and gives up", async (t) => {
      const { code, stderr } = await startBot(t, await startServer(t), file, "join", "NOSUCHROOM").ended;
      assert.equal(code, 1);
      assert.match(stderr, /^room_not_found: .+\n$/);
    });
  });
}
