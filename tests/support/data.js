// The files in tests/data.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./server.js";

export const fixture = (name) => join(root, "tests/data", name);

/** The values of a file that has one in JSON on each line. */
export const jsonLines = (name) =>
  readFileSync(fixture(name), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
