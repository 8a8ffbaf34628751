import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { visit } from "../support/browser.js";
import { root, startServer } from "../support/server.js";

const folder = join(root, "web-client");

test("the whole page is under 60,000 bytes, uncompressed", () => {
  const bytes = readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  assert.ok(bytes < 60_000, `${bytes} bytes`);
});

test("the page loads its own files, all of them, and nothing else", async (t) => {
  const server = await startServer(t);
  const requested = new Set();
  const prepare = (context) => context.on("request", (request) => requested.add(request.url()));
  await visit(t, server.url, { prepare });
  const files = readdirSync(folder).map((name) => `${server.url}/${name.replace("index.html", "")}`);
  assert.deepEqual(requested, new Set(files));
});
