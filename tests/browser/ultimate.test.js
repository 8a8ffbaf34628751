import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, PHONE, roomAt, visit } from "../support/browser.js";
import { openPlayed, ULTIMATE_GAME } from "../support/browser-screens.js";
import { startServer } from "../support/server.js";

/** The numbers of the small boards that have `attribute`. */
const boardsWith = ({ page }, attribute) =>
  page.$$eval(".small", (all, name) => [...all.keys()].filter((board) => all[board].hasAttribute(name)), attribute);

test("on a phone a touch chooses and shows where it leads, and a second confirms, unless it is a bounce", async (t) => {
  const server = await startServer(t);
  const tab = await visit(t, server.url, { viewport: PHONE, hasTouch: true, isMobile: true });
  await tab.choose("Ultimate");
  await tab.press("Same device");
  await tab.says(/Play in any open board/);
  await tab.sees(/sends your opponent to the matching board/);

  await tab.square(37).tap();
  await tab.page.getByRole("status").tap();
  await tab.says(/Play in any open board/);
  assert.equal(await tab.hitAsItAppears("[data-chosen]", () => tab.square(36).tap()), "SECTION");
  await tab.says(/Tap again to play centre board, top left/);
  assert.deepEqual(await boardsWith(tab, "data-target"), [0]);
  assert.deepEqual((await roomAt(server, tab.room)).moves, []);
  await tab.square(36).tap();
  await tab.says(/O's turn\s+Play in the top left board/);
  assert.deepEqual(await boardsWith(tab, "data-open"), [0]);
  assert.equal(await tab.nameOf(36), "centre board, top left, X, last move");

  await tab.square(80).tap({ force: true });
  await tab.alerts(/You must play in a highlighted board/);
});

test("arrows cross the whole grid, which is one stop for Tab, and a mouse plays at once", async (t) => {
  const tab = await visit(t, (await startServer(t)).url);
  await tab.choose("Ultimate");
  await tab.button("Same device").press("Enter");
  await eventually(() => tab.focused(), "40");
  await tab.type("Right Right Up Up");
  assert.equal(await tab.focused(), "24");
  assert.deepEqual(await boardsWith(tab, "data-target"), [6]);
  await tab.type("Enter");
  await tab.hears(/X played top right board, bottom left\.$/);
  assert.equal(await tab.focused(), "54", "the focus follows the board in play");
  await tab.type("Tab");
  assert.equal(await tab.focused(), "Undo");

  await tab.square(62).hover();
  await eventually(() => boardsWith(tab, "data-target"), [8]);
  await tab.square(62).click();
  await tab.says(/X's turn\s+Play in the bottom right board/);
});

test("won boards show their owners, a move to a closed one leads anywhere, and three in a row win", async (t) => {
  const server = await startServer(t);
  const tab = await visit(t, server.url);
  const seat = await openPlayed(t, server, tab, "ultimate", ULTIMATE_GAME.slice(0, 48));
  const owners = await tab.page.$$eval(".small", (all) => all.map(({ dataset }) => dataset.owner ?? null));
  assert.deepEqual(owners, seat.state.boards);
  for (const cell of ULTIMATE_GAME.slice(48, -1)) {
    await tab.square(cell).hover();
    const promised = await boardsWith(tab, "data-target");
    await tab.move(cell);
    assert.deepEqual(await boardsWith(tab, "data-open"), promised, `after ${cell}`);
  }
  await tab.move(ULTIMATE_GAME.at(-1));
  await tab.says(/X wins with three boards in a row/);
  assert.deepEqual(await boardsWith(tab, "data-won"), [2, 5, 8]);
});

test("the computer is seen to think, and then answers", async (t) => {
  const tab = await visit(t, (await startServer(t)).url);
  await tab.set("Level", "perfect");
  await tab.choose("Ultimate");
  await tab.press("Play the computer");
  await tab.seats("O", /Computer\s+expert/);
  await tab.page.evaluate(() => {
    const status = document.querySelector("[role=status] strong");
    window.said = [];
    new MutationObserver(() => said.push(status.textContent)).observe(status, { subtree: true, childList: true });
  });
  await tab.move(40);
  await eventually(() => tab.page.evaluate("said"), ["Computer is thinking…", "Your turn"]);
});

test("a review shows its board first, then its progress, and then charts the chances", async (t) => {
  const server = await startServer(t);
  const held = [];
  let isHolding = true;
  const prepare = (context) =>
    context.route(/api\/analysis/, (route) => (isHolding ? held.push(route) : route.continue()));
  const tab = await visit(t, `${server.url}/?variant=ultimate&moves=${ULTIMATE_GAME}`, { prepare });
  const progress = () => tab.page.getByRole("progressbar").evaluate(({ value }) => Math.round(68 * value));
  const release = async (index) => {
    await eventually(() => held.length, index + 1);
    await held[index].continue();
  };
  await release(0);
  await eventually(() => tab.page.locator("[data-mark=X], [data-mark=O]").count(), ULTIMATE_GAME.length);
  assert.equal(await progress(), 0);

  await release(1);
  await eventually(progress, 8);
  await eventually(() => held.length, 3);
  assert.equal(new URL(held[2].request().url()).search, `?variant=ultimate&moves=${ULTIMATE_GAME.slice(0, 15)}&from=8`);
  isHolding = false;
  await release(2);

  await tab.sees(/cost O most/);
  assert.equal((await tab.page.locator("#chart .for-x").getAttribute("d")).split("L").length - 2, 68);
  await tab.page.getByRole("slider").fill("10");
  await tab.says(/Move 10 of 67/);
});
