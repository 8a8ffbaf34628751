import assert from "node:assert/strict";
import { test } from "node:test";
import { lessonOf } from "../../web-client/lesson.js";

/** A game in which cell 0 is always played. Each row is what the mover's cells are worth. */
function lesson(rows, winner, outcome = null) {
  const option = (worth, cell) =>
    typeof worth === "number"
      ? { cell, result: null, plies: null, score: worth }
      : { cell, result: worth.split(" ")[0], plies: Number(worth.split(" ")[1]) || null };
  const positions = rows.map((row, index) => ({ turn: "XO"[index % 2], outcome: null, options: row.map(option) }));
  positions.at(-1).outcome = outcome;
  const points = lessonOf(Array(rows.length - 1).fill(0), positions, winner);
  return points.map(({ kind, choice }) => (choice ? `${kind} ${choice.index + 1}` : kind));
}

test("in a solved game the loser's last mistake is named", () => {
  const rows = [["draw"], ["loss 6", "draw"], ["draw", "win 5"], ["loss 4", "draw"], ["win 3"]];
  assert.deepEqual(lesson(rows, "X"), ["threw 4"]);
  assert.deepEqual(lesson(rows, "O"), ["notBehind"]);
});

test("only a loser who played to the end is said to have held out", () => {
  const rows = [["win 3"], ["loss 2"], ["win 1"]];
  assert.deepEqual(lesson(rows, "X"), ["openingWon"]);
  assert.deepEqual(lesson([...rows, []], "X", { winner: "X" }), ["openingWon", "bestDefence"]);
});

test("an estimate blames no move that was the best of its position, however the chances then fell", () => {
  assert.deepEqual(lesson([[0.5], [0.5, 0.4], [0.9]], "X"), ["even"]);
  assert.deepEqual(lesson([[0.5], [0.4, 0.5], [0.6], [0.4, 0.3], [0.95]], "X"), ["costliest 2"]);
});

test("an estimate blames neither the winner nor a difference of a few points", () => {
  assert.deepEqual(lesson([[0.53, 0.55], [0.47]], "X"), ["notBehind"]);
  assert.deepEqual(lesson([[0.6, 0.9], [0.38, 0.4], [0.8]], "X"), ["even"]);
});
