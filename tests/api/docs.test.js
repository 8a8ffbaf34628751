// The manual's examples and tables, held against the schemas and the real server.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { connect } from "../support/client.js";
import { root, startServer } from "../support/server.js";
import { api, assertDocumented, errorCodes, reasons, replyTypes, requestTypes } from "./schema.js";

const read = (path) => readFileSync(join(root, path), "utf8");
const reference = read("docs/protocol.md");

/** The objects of each `json` block. One starts at the margin, and its further lines are indented. */
function examplesIn(page) {
  const blocks = [...page.matchAll(/^```json\n(.*?)^```/gms)];
  return blocks.map(([, block]) => block.split(/\n(?=\{)/).map((text) => JSON.parse(text)));
}

/** The rows of the first table with this first heading, each cell as its words in backticks. */
function table(heading, page = reference) {
  const rows = page.split(`\n| ${heading} |`)[1].split("\n\n")[0].split("\n").slice(2);
  const wordsOf = (cell) => [...cell.matchAll(/`(.+?)`/g)].map(([, word]) => word);
  return rows.map((row) => row.split("|").slice(1, -1).map(wordsOf));
}

const firstColumn = (...args) => table(...args).flatMap(([words]) => words);

test("every JSON example in the manual fits the schemas", () => {
  const files = [".", "docs"].flatMap((folder) => readdirSync(join(root, folder)).map((name) => join(folder, name)));
  const otherPages = files.filter((file) => file.endsWith(".md") && file !== "docs/protocol.md").map(read);
  // Other pages may also show JSON that is no message, such as a stored record.
  const messagesElsewhere = otherPages.flatMap((page) => examplesIn(page).flat()).filter((it) => "type" in it);
  const examples = [...examplesIn(reference).flat(), ...messagesElsewhere];
  assert.ok(examples.length > 20);
  for (const example of examples) assertDocumented(example);
});

test("the opening game, pasted all at once, ends in the state shown", async (t) => {
  const [requests, [shown]] = examplesIn(reference);
  const client = await connect(t, await startServer(t));
  for (const request of requests) client.send(request);
  const last = await client.stateWhere((state) => state.status === "finished");
  assert.deepEqual({ ...last, room: shown.room }, shown);
  assert.equal(client.messages.length, requests.length + 1);
});

test("the analysis and its refusal are as shown", async (t) => {
  const { url } = await startServer(t);
  const [[position], [refusal]] = examplesIn(reference.split("### Analysis")[1]);
  const [, path] = /curl 'http:\/\/localhost:8080(.*)'/.exec(reference);
  assert.deepEqual((await (await fetch(url + path)).json()).positions.at(-1), position);
  assert.deepEqual(await (await fetch(`${url}/api/analysis?moves=4,4`)).json(), refusal);
});

test("the tables list what the schemas do", () => {
  const fieldsOf = ({ properties }) => Object.keys(properties).filter((name) => name !== "type" && name !== "id");
  const { messages, schemas } = api.components;
  assert.deepEqual(
    table("`type`").map(([[type], fields, , [reply]]) => [type, fields, reply]),
    requestTypes.map((type) => [type, fieldsOf(messages[type].payload), replyTypes(type)[0]]),
  );
  const stateSection = reference.split("### The state")[1];
  assert.deepEqual(firstColumn("field", stateSection).sort(), fieldsOf(messages.state.payload).sort());
  const tableSection = reference.split("### The table")[1];
  assert.deepEqual(firstColumn("field", tableSection).sort(), fieldsOf(messages.tournament.payload).sort());
  assert.deepEqual(firstColumn("player's field"), fieldsOf(schemas.player));
  assert.deepEqual(firstColumn("`reason`"), reasons);
  assert.deepEqual(firstColumn("`code`"), errorCodes);
});
