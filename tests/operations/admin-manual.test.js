// The commands in docs/admin.md, run as they are written.
import assert from "node:assert/strict";
import test from "node:test";
import { connect, play, startGame } from "../support/client.js";
import { blocksOf, inShell } from "../support/manual.js";
import { runProgram } from "../support/program.js";
import { startServer } from "../support/server.js";

test("the manual's commands list and delete rooms, and delete a tournament", async (t) => {
  const [makeToken] = blocksOf("admin.md", "Administering");
  const made = await runProgram(t, ["bash", "-c", `${makeToken} printenv TTT_ADMIN_TOKEN`]);
  const env = { TTT_ADMIN_TOKEN: made.stdout.trim() };
  const server = await startServer(t, [], { env });
  const game = await startGame(t, server, { name: "Ada" });
  await play(game, [0, 3, 1, 4, 2]);
  const codes = [game.room];
  const creator = await connect(t, server);
  while (codes.length < 120) {
    codes.push((await creator.request({ type: "create" })).room);
    await creator.request({ type: "leave" });
  }
  const output = async (heading, index = 0, target = game.room) => {
    const command = inShell(blocksOf("admin.md", heading)[index], server, target);
    const { code, stdout, stderr } = await runProgram(t, command, { env: { ...env, no_proxy: "127.0.0.1" } });
    assert.equal(code, 0, stderr);
    return stdout;
  };

  assert.notEqual(JSON.parse(await output("Listing rooms")).next, null);
  const listed = await output("Listing rooms", 1);
  assert.deepEqual(listed.match(/^\w+/gm).sort(), codes.sort());
  assert.ok(listed.includes(`${game.room}\tAda\t\n`), listed);

  assert.equal(await output("Deleting a room"), "");
  assert.equal(await game.x.closed, 1008);
  assert.equal(JSON.parse(await output("Deleting a room")).code, "room_not_found");

  const { tournament } = await creator.request({ type: "create_tournament" });
  assert.equal(await output("Deleting a tournament", 0, tournament), "");
  assert.equal(JSON.parse(await output("Deleting a tournament", 0, tournament)).code, "tournament_not_found");
});
