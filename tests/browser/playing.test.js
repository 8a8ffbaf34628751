import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, installClock, meet, takeTurns, visit } from "../support/browser.js";
import { enter, play, startGame } from "../support/client.js";
import { startServer } from "../support/server.js";

const nameOf = (tab, cell) => tab.square(cell).getAttribute("aria-label");
const cellsWhere = (tab, selector) => tab.page.$$eval(selector, (all) => all.map(({ dataset }) => +dataset.cell));

test("two browsers play a recursive game to its end, through three vanishes", async (t) => {
  const { x, o } = await meet(t, (await startServer(t)).url);
  await x.seats("O", /Bo\s+here/);
  await o.seats("X", /Ada\s+here/);
  await o.says(/You are O/);
  assert.match(await x.page.title(), /^Your turn/);
  assert.doesNotMatch(await o.page.title(), /Your turn/);

  await takeTurns([x, o], [0, 1, 2, 4, 3, 5, 7, 6]);
  await x.shows("XOX XOO OX.");
  const ages = await x.page.$$eval("[data-cell]", (squares) => squares.map(({ dataset }) => dataset.age ?? "."));
  assert.equal(ages.join(""), "12354687.");
  assert.equal(await nameOf(x, 0), "top left, X, vanishes next");
  assert.equal(await x.square(0).innerText(), "vanishes next");
  assert.equal(await nameOf(x, 6), "bottom left, O, 8th oldest, last move");

  for (const [tab, cell, picture] of [
    [x, 8, ".OX XOO OXX"],
    [o, 0, "O.X XOO OXX"],
    [x, 1, "OX. XOO OXX"],
    [o, 2, "OXO XOO OXX"],
  ]) {
    await tab.move(cell);
    await Promise.all([x.shows(picture), o.shows(picture)]);
  }
  await o.says(/You win!\s+O wins with three in a row/);
  await x.says(/You lose\s+O wins with three in a row/);
  assert.deepEqual(await cellsWhere(x, "[aria-label*='winning line']"), [2, 4, 6]);
  await x.seats("O", /1 win/);
});

test("two browsers draw a classic game, and start another with marks swapped", async (t) => {
  const { x, o } = await meet(t, (await startServer(t)).url, { variant: "Classic" });
  await takeTurns([x, o], [0, 1, 2, 4, 3, 5, 7, 6]);
  await x.shows("XOX XOO OX.");
  assert.equal(await nameOf(x, 0), "top left, X");
  await x.move(8);
  await Promise.all([x.says(/A draw/), o.says(/A draw/), o.shows("XOX XOO OXX")]);

  await x.press("New game");
  await x.sees("You asked for a new game.");
  await o.sees("X wants a new game.");
  await o.press("Decline");
  await x.alerts(/No new game/);

  await o.press("New game");
  await x.sees("O wants a new game.");
  await x.press("New game");
  await Promise.all([o.says(/Your turn\s+You are X/), x.says(/You are O/), x.shows("... ... ...")]);
  await x.sees("Game 2 · 1 draw");
});

test("two people at one device see every winning line", async (t) => {
  const tab = await visit(t, (await startServer(t)).url);
  await tab.press("Same device");
  await takeTurns([tab], [1, 4, 2, 5, 3, 7, 6, 8, 0]);
  await tab.says(/X wins\s+with 2 lines at once/);
  assert.deepEqual(await cellsWhere(tab, ".won"), [0, 1, 2, 3, 6]);
  assert.equal(await tab.page.locator("#lines path").getAttribute("d"), "M-0.375,0 2.375,0M0,-0.375 0,2.375");
});

test("Resign asks first", async (t) => {
  const { x, o } = await meet(t, (await startServer(t)).url);
  await x.press("Resign");
  await x.press("Keep playing");
  await x.move(4);
  await x.press("Resign");
  await x.sees("Give up this game as X?");
  await x.press("Resign");
  await o.says(/You win!\s+O wins because X resigned/);
});

test("a spectator follows a game to its end by repetition, and cannot act", async (t) => {
  const server = await startServer(t);
  const game = await startGame(t, server);
  const tab = await visit(t, server.url);
  await tab.field("Room code").fill(game.room);
  await tab.press("Watch");
  await tab.says(/X's turn\s+You are watching/);
  assert.deepEqual(await tab.page.getByRole("button", { disabled: false }).allInnerTexts(), ["Leave"]);
  const circle = [0, 1, 7, 4, 2, 6, 3, 5, 8];
  await play(game, [...circle, ...circle, ...circle].slice(0, 26));
  await tab.says(/O wins\s+by repetition/);
});

test("the clock of the side to move runs down", async (t) => {
  const server = await startServer(t);
  const tab = await visit(t, server.url, { prepare: installClock });
  await tab.field("Clock").selectOption("300+5");
  await tab.press("Same device");
  await takeTurns([tab], [4, 0]);
  await tab.page.clock.fastForward("02:05");
  await tab.seats("X", /2:\d\d/);
  await tab.seats("O", /5:00/);
});

test("a fallen flag is said in plain words", async (t) => {
  const server = await startServer(t);
  const x = await enter(t, server, { type: "create", clock: { initial_ms: 1000 } });
  const o = await visit(t, `${server.url}/?room=${x.room}`);
  await o.press("Join game");
  await o.says(/X's turn/);
  await x.request({ type: "move", cell: 4 });
  await o.move(0);
  await o.says(/O wins because X ran out of time/);
  await o.seats("X", /0:00/);
});

test("an absent opponent is counted down, and the win can then be claimed", async (t) => {
  const server = await startServer(t, ["--grace-seconds", "600"]);
  const x = await enter(t, server, { type: "create" });
  const o = await visit(t, `${server.url}/?room=${x.room}`, { prepare: installClock, tolerate: /^WebSocket/ });
  await o.press("Join game");
  await o.says(/X's turn/);
  await x.close();
  await o.seats("X", /away/);
  await o.page.clock.fastForward("02:05");
  await o.sees(/claim the game in 7:\d\d/);
  assert.ok(await o.button("Claim win").isDisabled());

  await server.restart("SIGTERM", ["--grace-seconds", "1"]);
  await o.press("Claim win");
  await o.says(/O wins because X abandoned the game/);
});

test("a vanishing mark is seen to fade, unless motion is reduced", async (t) => {
  const tab = await visit(t, (await startServer(t)).url);
  await tab.press("Same device");
  await takeTurns([tab], [0, 1, 2, 4, 3, 5, 7, 6]);
  await tab.page.evaluate(() => {
    window.fading = [];
    addEventListener("transitionrun", ({ target, propertyName }) => {
      if (propertyName === "opacity") fading.push(target.closest("[data-cell]").dataset.cell);
    });
  });
  await tab.move(8);
  await eventually(() => tab.page.evaluate("fading"), ["0"]);
  assert.equal(await nameOf(tab, 0), "top left, empty, vanished");

  await tab.page.emulateMedia({ reducedMotion: "reduce" });
  await tab.move(0);
  const moving = await tab.page.$$eval("#board svg *", (marks) =>
    marks.map((mark) => getComputedStyle(mark)).map((style) => `${style.animationName} ${style.transitionDuration}`),
  );
  assert.deepEqual(new Set(moving), new Set(["none 0s"]));
});
