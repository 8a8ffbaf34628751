// /api/analysis
import assert from "node:assert/strict";
import { test } from "node:test";
import { jsonLines } from "../support/data.js";
import { assertError, assertFields } from "../support/expect.js";
import { http, times } from "../support/requests.js";
import { startServer } from "../support/server.js";

const analyse = async (server, query) => (await http(server, `/api/analysis?${query}`)).json;

test("with no parameters it values the recursive openings", async (t) => {
  const [corner, edge, centre] = [
    { result: "win", plies: 13 },
    { result: "loss", plies: 10 },
    { result: "win", plies: 11 },
  ];
  const values = [corner, edge, corner, edge, centre, edge, corner, edge, corner];
  const options = values.map((value, cell) => ({ cell, ...value }));
  assert.deepEqual((await http(await startServer(t), "/api/analysis")).json, {
    variant: "recursive",
    positions: [{ board: times(9, () => null), queue: [], turn: "X", vanished: null, outcome: null, options }],
  });
});

test("every classic opening is a draw, which has no length", async (t) => {
  const { positions } = await analyse(await startServer(t), "variant=classic&moves=");
  assert.deepEqual(
    positions.map((position) => position.options),
    [times(9, (cell) => ({ cell, result: "draw", plies: null }))],
  );
});

test("a worked game has one position a move, and ends as it does in a room", async (t) => {
  const server = await startServer(t);
  for (const { variant, moves, board, queue, turn, vanished, outcome, legal } of jsonLines("games.jsonl")) {
    const { positions } = await analyse(server, `variant=${variant}&moves=${moves}`);
    assert.equal(positions.length, moves.length + 1);
    const last = positions.at(-1);
    assertFields(
      { ...last, legal: last.options.map(({ cell }) => cell) },
      { board, queue, turn, vanished, outcome, legal },
    );
    if (!outcome?.winner) continue;
    const final = positions.at(-2).options.find(({ cell }) => cell === moves.at(-1));
    assertFields(final, { result: "win", plies: 1 });
  }
});

test("escaped commas and unknown parameters make no difference", async (t) => {
  const server = await startServer(t);
  assert.deepEqual(await analyse(server, "utm=x&moves=4%2C0&variant=recursive"), await analyse(server, "moves=4,0"));
});

test("an illegal list is refused, and the message says which move", async (t) => {
  const server = await startServer(t);
  const illegal = { "0,1,1": 3, "0,9": 2, "0,1,2,x": 4, "0,,1": 2, "0,3,1,4,2,8": 6, "0,4294967300": 2, "0,%FF": 2 };
  for (const [moves, number] of Object.entries(illegal)) {
    const { status, json } = await http(server, `/api/analysis?moves=${moves}`);
    assert.equal(status, 400, moves);
    assertError(json, "invalid_request", "moves");
    assert.match(json.message, new RegExp(`move ${number}\\b`, "i"));
  }
  assertError(await analyse(server, "variant=cubic"), "invalid_request", "variant");
});

test("an answer may be cached", async (t) => {
  const { headers } = await http(await startServer(t), "/api/analysis?moves=4");
  assert.match(headers["cache-control"], /max-age=[1-9]/);
});
