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

/** On nine boards, these close every board with no line, and X has five. */
export const FIVE_TO_FOUR = [
  75, 35, 78, 62, 77, 52, 63, 8, 72, 6, 59, 46, 9, 3, 31, 37, 15, 61, 71, 53, 12, 29, 26, 7, 64, 30, 27, 20, 23, 51, 55,
  25, 65, 21, 28, 43, 56, 19, 58, 39, 34, 60, 22, 38, 18, 36,
];
