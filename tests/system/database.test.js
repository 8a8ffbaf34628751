// The SQLite file: which ones are refused, backups, damage, and its size.
import assert from "node:assert/strict";
import { chmodSync, copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connect, enter, play, startGame } from "../support/client.js";
import { assertBetween, assertError, stored } from "../support/expect.js";
import { startLoad } from "../support/load.js";
import { refusalToStart, sqlite } from "../support/process.js";
import { http, pipeline, times } from "../support/requests.js";
import { binary, scratchFolder, startServer } from "../support/server.js";

const NOBODY = 65534;
const fileIn = (folder) => join(folder, "tictactoe.db");
// The -shm file holds no data, and a server that is running changes it whenever it reads.
const contents = (folder) =>
  readdirSync(folder).map((name) => [name, name.endsWith("-shm") ? "locks" : readFileSync(join(folder, name))]);

/** The folder of a database that holds one room, left by a clean stop. */
async function usedFolder(t) {
  const server = await startServer(t);
  await enter(t, server, { type: "create" });
  await server.stop();
  return server.folder;
}

async function assertRefusedUntouched(t, folder, cause, command) {
  const before = contents(folder);
  const line = await refusalToStart(t, ["--store", `sqlite:${fileIn(folder)}`], command);
  assert.ok(line.includes(fileIn(folder)), line);
  assert.match(line, cause);
  assert.deepEqual(contents(folder), before);
}

describe("a file that is refused is named, and left as it was", { concurrency: true }, () => {
  test("a file that is no database", async (t) => {
    const folder = scratchFolder(t);
    writeFileSync(fileIn(folder), "Somebody's notes.\n".repeat(100));
    await assertRefusedUntouched(t, folder, /not a/);
  });

  for (const settings of ["", "PRAGMA user_version = 1;", "PRAGMA journal_mode = WAL;"]) {
    test(`another program's database ${settings}`.trim(), async (t) => {
      const folder = scratchFolder(t);
      await sqlite(fileIn(folder), `${settings} CREATE TABLE records (title); INSERT INTO records VALUES ('Blue');`);
      await assertRefusedUntouched(t, folder, /not a|another program/);
    });
  }

  test("a newer format", async (t) => {
    const folder = await usedFolder(t);
    await sqlite(fileIn(folder), "PRAGMA user_version = 999");
    await assertRefusedUntouched(t, folder, /999/);
  });

  for (const [what, fileMode, folderMode] of [
    ["a file", 0o444, 0o777],
    ["a file in a folder", 0o666, 0o555],
  ]) {
    test(`${what} that the user cannot write`, async (t) => {
      const folder = await usedFolder(t);
      // Root may write anything, so it runs the server as another user, from a place that any user can reach.
      const program = join(scratchFolder(t), "tictactoe-server");
      copyFileSync(binary, program);
      chmodSync(join(program, ".."), 0o755);
      const uid = process.getuid() || NOBODY;
      const asUser = uid === process.getuid() ? [] : ["setpriv", `--reuid=${uid}`, `--regid=${uid}`, "--clear-groups"];
      chmodSync(fileIn(folder), fileMode);
      chmodSync(folder, folderMode);
      try {
        await assertRefusedUntouched(t, folder, new RegExp(`\\b${uid}\\b`), [...asUser, program]);
      } finally {
        chmodSync(folder, 0o700);
      }
    });
  }

  test("a file in use by another server, which plays on", async (t) => {
    const server = await startServer(t);
    const game = await startGame(t, server);
    await assertRefusedUntouched(t, server.folder, /in use/);
    assert.deepEqual((await play(game, [4])).moves, [4]);
  });
});

test("a backup taken under load restores all that was shown before it", async (t) => {
  const server = await startServer(t, ["--no-rate-limits"]);
  const game = await startGame(t, server);
  const shown = await play(game, [4, 0, 8]);
  const load = startLoad(t, [server], 4);
  await load.advance(50);
  const copy = fileIn(scratchFolder(t));
  await sqlite(fileIn(server.folder), `.backup ${copy}`);
  await play(game, [1]);
  await load.finish();

  assert.equal(await sqlite(copy, "PRAGMA integrity_check"), "ok");
  const restored = await startServer(t, ["--store", `sqlite:${copy}`]);
  const o = await enter(t, restored, { type: "resume", room: game.room, token: game.o.token });
  assert.deepEqual(stored(o.state), stored(shown));
  assert.deepEqual((await o.request({ type: "move", cell: 2 })).moves, [4, 0, 8, 2]);
});

test("a damaged record costs that room alone", async (t) => {
  const server = await startServer(t);
  const damages = ["x''", "x'ffffffffffffffffffff'", "substr(body, 1, length(body) / 2)", "42"];
  const [sound, ...damaged] = await Promise.all(times(damages.length + 1, () => startGame(t, server)));
  const shown = await play(sound, [4]);
  await server.stop();
  for (const [index, { room }] of damaged.entries()) {
    const update = `UPDATE records SET body = ${damages[index]} WHERE key = '${room}'; SELECT changes()`;
    assert.equal(await sqlite(fileIn(server.folder), update), "1");
  }
  await server.start();

  const client = await connect(t, server);
  for (const { room, x } of damaged) {
    assertError(await client.request({ type: "resume", room, token: x.token }), "room_not_found");
    assert.equal((await http(server, `/api/rooms/${room}`)).status, 404);
  }
  assert.deepEqual(stored((await http(server, `/api/rooms/${sound.room}`)).json), stored(shown));
  assert.equal((await http(server, "/readyz")).status, 200);
});

test("a damaged page costs only the rooms that were on it", async (t) => {
  const server = await startServer(t, ["--no-rate-limits"]);
  const requests = times(200, () => [{ type: "create" }, { type: "leave" }]).flat();
  const rooms = (await pipeline(await connect(t, server), requests)).flatMap(({ room }) => room ?? []);
  await server.stop();
  const file = fileIn(server.folder);
  const leaves = "SELECT pgoffset, pgsize, ncell FROM dbstat WHERE name = 'records' AND pagetype = 'leaf'";
  const [offset, size, lost] = (await sqlite(file, `${leaves} LIMIT 1`)).split("|").map(Number);
  writeFileSync(file, readFileSync(file).fill(0xff, offset, offset + size));
  await server.start();

  const statuses = [];
  for (const room of rooms) statuses.push((await http(server, `/api/rooms/${room}`)).status);
  const unreadable = statuses.filter((status) => status !== 200);
  assert.deepEqual(new Set(unreadable), new Set([503]));
  // SQLite's search for the next key after the page also passes through it.
  assertBetween(unreadable.length, lost, lost + 1, "rooms lost");
  assert.equal((await http(server, "/readyz")).status, 200);
});

test("the file stays bounded under endless play", async (t) => {
  const server = await startServer(t, ["--no-rate-limits"]);
  const players = await Promise.all(times(100, () => enter(t, server, { type: "create", opponent: "self" })));
  const sizeAfter = async (changes) => {
    const requests = times(changes / players.length, () => ({ type: "new_game" }));
    await Promise.all(players.map((player) => pipeline(player, requests)));
    return readdirSync(server.folder).reduce((sum, name) => sum + statSync(join(server.folder, name)).size, 0);
  };
  const warm = await sizeAfter(30_000);
  const later = await sizeAfter(30_000);
  t.diagnostic(`${warm} bytes, then ${later}`);
  assertBetween(later, 0, warm * 1.1, "the size after as much play again");
});
