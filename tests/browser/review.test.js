import assert from "node:assert/strict";
import { test } from "node:test";
import { takeTurns, visit } from "../support/browser.js";
import { startServer } from "../support/server.js";

test("Review steps through a game, values each free square and names the move that threw it", async (t) => {
  const tab = await visit(t, (await startServer(t)).url);
  await tab.page.getByRole("radio", { name: "Classic" }).check();
  await tab.press("Same device");
  await takeTurns([tab], [4, 1, 0, 8, 6, 3, 2]);
  await tab.press("Review");
  await tab.says(/Move 0 of 7/);
  assert.deepEqual(await tab.page.locator("[data-cell]").allInnerTexts(), Array(9).fill("draws"));
  await tab.sees("Move 2 threw the game: O played top centre, which loses in 6, when top left draws.");

  await tab.press("Show that move");
  await tab.shows("... .X. ...");
  assert.equal(await tab.square(1).getAttribute("aria-label"), "top centre, empty, loses in 6, threw the game");
  await tab.press("Next");
  assert.equal(await tab.square(0).innerText(), "wins in 5");
  await tab.page.keyboard.press("ArrowRight");
  await tab.shows("XO. .X. ...");
  await tab.press(/^Last$/);
  await tab.page.keyboard.press("ArrowRight");
  await tab.says(/Move 7 of 7\s+X played top right. X wins/);
  await tab.page.keyboard.press("ArrowLeft");
  await tab.press("Previous");
  await tab.says(/Move 5 of 7/);

  await tab.press("Back to the room");
  await tab.says(/X wins\s+with three in a row/);
});

test("a review's link needs no room, and shows the vanishes", async (t) => {
  const { url } = await startServer(t);
  const link = `${url}/?variant=recursive&moves=0,1,2,4,3,5,7,6,8,0,1,2`;
  const tab = await visit(t, link);
  await tab.says(/Move 0 of 12/);
  assert.equal(await tab.field("Link to this game").inputValue(), link);
  assert.deepEqual(await tab.page.locator("[data-cell]:nth-child(-n+2)").allInnerTexts(), [
    "wins in 13",
    "loses in 10",
  ]);
  for (const key of ["End", "ArrowLeft", "ArrowLeft"]) await tab.page.keyboard.press(key);
  await tab.shows("O.X XOO OXX");
  await tab.says(/The mark at top centre vanished/);
  assert.equal(await tab.square(2).innerText(), "vanishes next");

  await tab.page.goto(`${url}/?variant=classic&moves=4,0`);
  await tab.sees("No move threw this game.");
});

test("a link to an impossible game says why, and offers a way on", async (t) => {
  const tab = await visit(t, `${(await startServer(t)).url}/?moves=4,4`, { tolerate: /status of 400/ });
  await tab.says(/That game cannot be shown: .*move 2/);
  await tab.press("Same device");
  await tab.says(/X's turn/);
});
