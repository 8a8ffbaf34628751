// What the example bots do when nobody is watching them: with slow thoughts, bad links and fickle opponents.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { startRelay } from "../support/browser-relay.js";
import { connect, enter } from "../support/client.js";
import { scratchFolder, startServer } from "../support/server.js";
import { botThatFirst, playToTheEnd, roomOf, startBot } from "./bots.js";

/** Makes `choose` say that it has been called, and keep its thread busy until there is a file named go. */
const THINK_UNTIL_TOLD = {
  "bot.py": ['print("thinking", flush=True)', 'while not os.path.exists("go"): threading.Event().wait(0.01)'],
  "bot.mjs": [
    'const fs = createRequire(import.meta.url)("fs");',
    'fs.writeSync(1, "thinking\\n");',
    'while (!fs.existsSync("go")) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);',
  ],
};

/** A person who is X, and a bot that has joined them. */
async function hostBot(t, server, file, ...flags) {
  const host = await enter(t, server, { type: "create" });
  const bot = startBot(t, server, file, "join", host.room, ...flags);
  await host.stateWhere((state) => state.status === "playing");
  return { host, bot };
}

for (const file of ["bot.py", "bot.mjs"]) {
  describe(file, { concurrency: 4 }, () => {
    test("is back within its patience when the link goes silent", async (t) => {
      const server = await startServer(t);
      const relay = await startRelay(t, server);
      const { host, bot } = await hostBot(t, server, file, "--url", `${relay.url.replace("http", "ws")}ws`);
      await roomOf(bot);
      relay.freeze();
      await playToTheEnd(host);
      assert.equal((await bot.ended).code, 0);
    });

    test("claims a game that its opponent leaves, and says why it stops short", async (t) => {
      const { host, bot } = await hostBot(t, await startServer(t, ["--grace-seconds", "1"]), file, "--games", "3");
      await host.close();
      const { code, stdout, stderr } = await bot.ended;
      assert.match(stdout, /played O, winner O by abandonment\nscore: 1 won, 0 lost, 0 drawn\n$/);
      assert.deepEqual([code, stderr], [1, "stopping: the opponent has left\n"]);
    });

    test("thinks once about a turn, and stays connected for as long as that takes", async (t) => {
      const server = await startServer(t, ["--idle-seconds", "2"]);
      const { host, bot } = await hostBot(t, server, botThatFirst(t, file, THINK_UNTIL_TOLD[file]));
      await host.request({ type: "move", cell: 4 });
      await bot.printed(/thinking/);
      await host.request({ type: "react", reaction: "hello" });
      // This connection is younger than the thought, so once it is dropped as idle, a silent bot's would be too.
      await (await connect(t, server, { autoPong: false })).closed;

      writeFileSync(join(bot.folder, "go"), "");
      await host.stateWhere((state) => state.moves.length === 2);
      await host.request({ type: "resign" });
      const { stdout, stderr } = await bot.ended;
      assert.deepEqual([stdout.match(/thinking/g).length, stderr], [1, ""]);
    });

    test("declines an undo and a restart, and stops when a rematch is declined", async (t) => {
      const { host, bot } = await hostBot(t, await startServer(t), file, "--games", "2");
      await host.request({ type: "move", cell: 4 });
      await host.stateWhere((state) => state.moves.length === 2);
      for (const type of ["undo", "new_game"]) {
        assert.equal((await host.request({ type })).players.X[`wants_${type}`], true);
        const state = await host.stateWhere(({ players }) => !players.X[`wants_${type}`]);
        assert.deepEqual([state.game, state.moves.length], [1, 2]);
      }
      await host.request({ type: "resign" });
      await host.stateWhere((state) => state.players.O.wants_new_game);
      await host.request({ type: "new_game", accept: false });
      const { code, stderr } = await bot.ended;
      assert.deepEqual([code, stderr], [1, "stopping: the opponent declined another game\n"]);
    });

    test("with --forever, meets one stranger after another, over a restart", async (t) => {
      const server = await startServer(t);
      const bot = startBot(t, server, file, "match", "--forever", "--variant", "classic");
      for (let games = 1; games <= 3; games++) {
        if (games === 3) await server.restart("SIGTERM");
        await playToTheEnd(await enter(t, server, { type: "match", variant: "classic" }));
        await bot.printed(new RegExp(`(played [^]*){${games}}`));
      }
    });
  });
}

test("bot.mjs reaches 127.0.0.1 as localhost where ::1 is listed first and only one is tried", async (t) => {
  const server = await startServer(t);
  const resolver = join(scratchFolder(t), "resolver.cjs");
  writeFileSync(
    resolver,
    `const dns = require("dns");
     require("net").setDefaultAutoSelectFamily(false);
     dns.lookup = (name, options, done) =>
       dns.getDefaultResultOrder() === "ipv4first" ? done(null, "127.0.0.1", 4) : done(new Error("only ::1 was tried"));`,
  );
  const target = { wsUrl: `ws://localhost:${server.port}/ws`, env: { NODE_OPTIONS: `--require ${resolver}` } };
  const { code, stderr } = await startBot(t, target, "bot.mjs", "computer").ended;
  assert.deepEqual([code, stderr], [0, ""]);
});
