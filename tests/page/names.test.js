import assert from "node:assert/strict";
import { test } from "node:test";
import { entrantNames, fitName, namesOf } from "../../web-client/names.js";

test("a name is cut between whole characters", () => {
  for (const character of ["a", "e\u0301\u0302", "👍🏽", "🇫🇷", "👨‍👩‍👧‍👦", "🏴󠁧󠁢󠁷󠁬󠁳󠁿"]) {
    const fitting = Math.floor(31 / [...character].length);
    assert.equal(fitName(`x${character.repeat(40)}`), `x${character.repeat(fitting)}`);
  }
});

test("sentences shorten long names, and keep them apart", () => {
  const players = { X: { name: "Wolfgang Amadeus Mozart" }, O: { name: "Wolfgang Amadeus Moser" } };
  assert.deepEqual(namesOf(players), { X: "Wolfgang Amadeus Mo… (X)", O: "Wolfgang Amadeus Mo… (O)" });
  const accented = "e\u0301\u0302".repeat(10);
  assert.equal(namesOf({ X: { name: accented }, O: null }).X, accented);
});

test("entrants with equal names, or none, are told apart", () => {
  const entrants = ["Ada", "ada", null, "Bo", "Player #3"].map((name, index) => ({ name, entrant: index + 1 }));
  assert.deepEqual(entrants.map(entrantNames(entrants)), ["Ada #1", "ada #2", "Player #3", "Bo", "Player #3 #5"]);
});
