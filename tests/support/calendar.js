// A system clock that a test can step, by libfaketime.
import assert from "node:assert/strict";
import { existsSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withSanitizerOption } from "./process.js";
import { scratchFolder } from "./server.js";

/** The `env` for a server, and `setOffset`, which takes such as "+14d". */
export function fakeCalendar(t) {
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
  return { env, setOffset };
}
