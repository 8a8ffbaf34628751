// What ./run says on a system that cannot give it what it needs.
import assert from "node:assert/strict";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { runProgram } from "../support/program.js";
import { root, scratchFolder } from "../support/server.js";

test("where apt has no chromium-headless-shell, as on Ubuntu, it says what to install", async (t) => {
  const PATH = scratchFolder(t);
  const standIns = {
    "apt-get": "",
    "apt-cache": '[ "$2" = chromium-headless-shell ] || echo "Package: $2"',
    "dpkg-query": "",
    sudo: "",
    systemctl: "",
  };
  for (const [name, script] of Object.entries(standIns)) {
    writeFileSync(join(PATH, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  for (const name of ["bash", "dirname", "env", "getconf", "grep"]) symlinkSync(`/usr/bin/${name}`, join(PATH, name));
  const { code, stderr } = await runProgram(t, [join(root, "run"), "test"], { env: { PATH, CHROMIUM: "" } });
  assert.equal(code, 1);
  assert.match(stderr, /has no chromium-headless-shell: install Chromium .* or set CHROMIUM .*\n$/);
});
