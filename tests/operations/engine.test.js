// tictactoe-server --engine, as a program. tests/unit/protocol has the protocol itself.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import test from "node:test";
import { assertRefusesToStart } from "../support/process.js";
import { runProgram } from "../support/program.js";
import { binary, scratchFolder } from "../support/server.js";

const OPENING = "-1 -1\n9\n0 0\n0 1\n0 2\n1 0\n1 1\n1 2\n2 0\n2 1\n2 2\n";

test("--engine answers on standard output, makes no store, and ends well with its input", async (t) => {
  const cwd = scratchFolder(t);
  const { code, stdout, stderr } = await runProgram(t, [binary, "--engine", "perfect"], { cwd, input: OPENING });
  assert.deepEqual([code, stderr, readdirSync(cwd)], [0, "", []]);
  assert.match(stdout, /^[0-2] [0-2]\n$/);
});

test("--engine refuses what it cannot play, in one line and with status 1", async (t) => {
  for (const [flags, cause] of [
    [["--engine", "easy", "--variant", "ultimate_majority"], /line 2 .* ultimate_majority has 81 legal moves, not 9/],
    [["--engine", "expert"], /one of easy, medium, hard, perfect in recursive, not expert/],
    [["--engine", "best"], /--engine must be one of/],
    [["--engine", "easy", "--variant", "chess"], /--variant must be one of/],
    [["--variant", "classic", "--host", "127.0.0.1", "--port", "0"], /--variant goes only with --engine/],
    [["--engine", "easy", "--backup", "copy.db"], /--backup or --engine, not both/],
  ]) {
    const ending = await runProgram(t, [binary, ...flags], { input: OPENING });
    assertRefusesToStart(ending, cause);
    assert.equal(ending.code, 1);
  }
});
