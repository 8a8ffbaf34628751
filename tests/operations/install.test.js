import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import test from "node:test";
import { runProgram } from "../support/program.js";
import { root, scratchFolder } from "../support/server.js";
import { ANY_PORT, assertServesAGame, launch } from "./operator.js";

const build = resolve(root, process.env.SERVER_BUILD ?? "build");

test("cmake --install gives a program that serves a game from an empty folder", async (t) => {
  const prefix = scratchFolder(t);
  const { code, stderr } = await runProgram(t, ["cmake", "--install", build, "--prefix", prefix]);
  assert.equal(code, 0, stderr);
  await assertServesAGame(t, await launch(t, [join(prefix, "bin/tictactoe-server"), ...ANY_PORT]));
});
