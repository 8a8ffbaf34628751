import assert from "node:assert/strict";
import test from "node:test";
import { DiagnosticSeverity, Parser } from "@asyncapi/parser";
import { runProgram } from "../support/program.js";
import { binary, startServer } from "../support/server.js";
import { api, assertDocumented, exactFault, publishedFault, requestTypes, serverTypes, source } from "./schema.js";

const exampleOf = (type) => api.components.messages[type].examples[0].payload;

test("the official parser accepts the document with no warning", async () => {
  const { document, diagnostics } = await new Parser().parse(source);
  assert.deepEqual(
    diagnostics.filter(({ severity }) => severity <= DiagnosticSeverity.Warning),
    [],
  );
  assert.equal(document.allMessages().length, requestTypes.length + serverTypes.length);
});

test("the server hands out the document, which has the server's version", async (t) => {
  const response = await fetch(`${(await startServer(t)).url}/api/asyncapi.json`);
  assert.match(response.headers.get("content-type"), /^application\/json/);
  assert.equal(response.headers.get("access-control-allow-origin"), "*");
  assert.deepEqual(await response.json(), api);
  const { stdout } = await runProgram(t, [binary, "--version"]);
  assert.equal(/\d+\.\d+\.\d+/.exec(stdout)[0], api.info.version);
});

test("the document's own examples fit their schemas", () => {
  for (const [type, { examples }] of Object.entries(api.components.messages)) {
    assert.equal(exampleOf(type).type, type);
    for (const { payload } of examples) assertDocumented(payload);
  }
});

test("requests are closed to unknown fields", () => {
  for (const type of requestTypes) assert.match(publishedFault({ ...exampleOf(type), extra: 1 }), /additional/);
});

test("the server's messages may grow, but not behind these tests' back", () => {
  const state = exampleOf("state");
  const grown = [
    ...serverTypes.map((type) => ({ ...exampleOf(type), extra: 1 })),
    { ...state, players: { ...state.players, X: { ...state.players.X, rating: 1500 } } },
    { ...state, outcome: { winner: null, reason: "agreement", lines: [] } },
    { ...state, variant: "misere" },
    { ...exampleOf("error"), code: "banned" },
  ];
  for (const message of grown) {
    assert.equal(publishedFault(message), null);
    assert.match(exactFault(message), /additional properties|allowed values/);
  }
});
