// Reads the examples in the manual, and runs its commands against a test's own server.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./server.js";

/** The room code that the manual's examples use. */
export const EXAMPLE_ROOM = "4T9WQH2C";

/** The text of each block in `language` under one `heading` of a page in docs/, up to the next heading. */
export function blocksOf(page, heading, language = "sh") {
  const sections = readFileSync(join(root, "docs", page), "utf8").split(/^#+ /m);
  const section = sections.find((text) => text.startsWith(`${heading}\n`));
  return [...section.matchAll(/^```(\w+)\n(.*?)^```/gms)].filter((it) => it[1] === language).map((it) => it[2]);
}

/** A command line that runs `script` in bash, with `server` and `room` in place of those in the manual. */
export function inShell(script, server, room = EXAMPLE_ROOM) {
  const aimed = script.replaceAll("http://localhost:8080", server.url).replaceAll(EXAMPLE_ROOM, room);
  return ["bash", "-e", "-c", aimed];
}
