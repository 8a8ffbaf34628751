import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { enter } from "../support/client.js";
import { startProgram } from "../support/program.js";
import { root, startServer } from "../support/server.js";
import { until } from "../support/wait.js";

// Debian installs python3-websockets for its own Python, which may not be first on the path.
const python = process.env.PYTHON ?? (existsSync("/usr/bin/python3") ? "/usr/bin/python3" : "python3");
const interpreters = { "bot.py": python, "bot.mjs": process.execPath };

function startBot(t, server, file, ...args) {
  const command = [interpreters[file], join(root, "protocol/examples", file), "--url", server.wsUrl, ...args];
  return startProgram(t, command, { env: { NODE_PATH: join(root, "tests/node_modules") } });
}

const roomOf = async (bot) => (await bot.printed(/^room (\w{8})$/m))[1];
const stateOf = async (server, room) => (await fetch(`${server.url}/api/rooms/${room}`)).json();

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

async function playToTheEnd(client) {
  for (;;) {
    const state = await client.stateWhere(({ status, turn, you }) => status === "finished" || turn === you);
    if (state.status === "finished") return;
    assert.equal((await client.request({ type: "move", cell: state.legal[0] })).type, "state");
  }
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

    test("says why it was refused, and gives up", async (t) => {
      const { code, stderr } = await startBot(t, await startServer(t), file, "join", "NOSUCHROOM").ended;
      assert.equal(code, 1);
      assert.match(stderr, /^room_not_found: .+\n$/);
    });
  });
}
