import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { CONNECTION_ERRORS, eventually, installClock, visit } from "../support/browser.js";
import { walkScreens } from "../support/browser-screens.js";
import { enter } from "../support/client.js";
import { startServer } from "../support/server.js";

const PHONE = { width: 320, height: 568 };
const DESKTOP = { width: 1280, height: 720 };
const BUTTONS = [
  ...["Play a friend", "Quick match", "Play the computer", "Same device", "Join game", "Watch"],
  ...["Resign", "New game", "Decline", "Claim win", "Review", "Leave"],
];

/** Runs in the page: whatever is too small to tap, or sticks out sideways. */
function layoutFaults() {
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  for (const control of document.querySelectorAll("a, button, input, select")) {
    const { width, height } = control.getBoundingClientRect();
    if (control.checkVisibility() && Math.min(width, height) < 44)
      faults.push(`${width}×${height} ${control.outerHTML}`);
  }
  return faults;
}

test("every screen passes axe-core in both themes, fits 320 px and keeps its names apart", async (t) => {
  const server = await startServer(t);
  const prepare = async (context) => {
    await installClock(context);
    await context.addInitScript(axe.source);
  };
  const tab = await visit(t, server.url, { prepare, tolerate: CONNECTION_ERRORS, reducedMotion: "reduce" });
  const { page } = tab;
  const found = new Set();
  await walkScreens(t, server, tab, async (screen) => {
    for (const [colorScheme, viewport] of Object.entries({ light: DESKTOP, dark: PHONE })) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize(viewport);
      const { violations } = await page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })");
      const faults = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
      assert.deepEqual([...faults, ...(await page.evaluate(layoutFaults))], [], `${screen}, ${colorScheme}`);
    }
    assert.equal(await page.locator("[role=status], output").count(), 1, screen);
    const names = await page
      .getByRole("button")
      .evaluateAll((all) => all.map((one) => one.ariaLabel ?? one.textContent));
    for (const wanted of BUTTONS) {
      const matches = names.filter((name) => name.toLowerCase().includes(wanted.toLowerCase()));
      assert.ok(matches.length <= 1, `${screen}: ${matches}`);
      if (matches[0] === wanted) found.add(wanted);
    }
  });
  assert.deepEqual(found, new Set(BUTTONS));
});

test("by keyboard alone, each move, vanish and result is announced and the focus stays put", async (t) => {
  const server = await startServer(t);
  const o = await enter(t, server, { type: "create", mark: "O" });
  const x = await visit(t, `${server.url}/?room=${o.room}`);
  const { keyboard } = x.page;
  const focused = () => x.page.evaluate("document.activeElement.dataset.cell ?? document.activeElement.innerText");
  const heard = (pattern) => eventually(() => x.page.getByRole("log").textContent(), pattern);
  const type = async (keys) => {
    for (const key of keys.split(" ")) await keyboard.press(key.replace(/^(Up|Down|Left|Right)$/, "Arrow$1"));
  };
  await x.says(/is waiting/);
  await type("Tab Tab Enter");
  await x.says(/Your turn/);

  for (const [keys, cell, answer, announcement] of [
    ["Tab Up Left Enter", 0, 1, /X played top left\.O played top centre\.$/],
    ["Right Right Right Space", 2, 4, /X played top right\.O played centre\.$/],
    ["Down Left Left Enter", 3, 5, /X played middle left\.O played middle right\.$/],
    ["Down Right Enter", 7, 6, /O played bottom left\.The X at top left vanishes next\.$/],
    ["Right Enter", 8, 0, /The mark at top left vanished.*O played top left\. The mark at top centre vanished/],
    ["Up Up Left Enter", 1, 2, /The mark at top right vanished.*O played top right\.$/],
  ]) {
    await type(keys);
    await o.stateWhere(({ turn }) => turn === "O");
    await o.request({ type: "move", cell: answer });
    await heard(announcement);
    assert.equal(await focused(), `${cell}`);
  }
  await x.says(/You lose/);
  assert.match(await x.page.evaluate("getComputedStyle(document.activeElement).outline"), /solid 3px/);

  await o.request({ type: "new_game" });
  await heard(/New game offered by O\.$/);
  await type("Down Down Right Tab Tab Enter");
  await heard(/Game 2 has started\.$/);
  await type("Tab Enter");
  assert.equal(await focused(), "Keep playing");
  await type("Escape");
  assert.equal(await focused(), "Resign");
});

test("any name is shown as text, and the layout holds", async (t) => {
  const server = await startServer(t);
  const tab = await visit(t, server.url, { viewport: PHONE });
  const { page } = tab;
  const boards = new Set();
  for (const name of [
    "Ada",
    "<img src=x onerror=alert(1)>",
    "مرحبا بالعالم \u202eabc",
    "Ｗ".repeat(32),
    "😀".repeat(32),
  ]) {
    const host = await enter(t, server, { type: "create", name });
    await page.goto(`${server.url}/?room=${host.room}`);
    await tab.says(/is waiting/);
    assert.equal(await page.locator("[role=status] bdi").textContent(), name);
    assert.deepEqual(await page.evaluate(layoutFaults), [], `the invite from ${name}`);

    await tab.field("Your name").fill([...name].length === 32 ? `${name} too long` : name);
    await tab.press("Join game");
    await tab.says(/You are O/);
    assert.deepEqual(await page.locator(".seat bdi").allTextContents(), [name, name]);
    assert.deepEqual(await page.evaluate(layoutFaults), [], `the game with ${name}`);
    boards.add(JSON.stringify(await page.locator("#board").boundingBox()));

    await tab.press("Leave");
    assert.equal(await page.locator("nav bdi").first().textContent(), `O against ${name}`);
    assert.deepEqual(await page.evaluate(layoutFaults), [], `the recent room with ${name}`);
    assert.equal(await page.locator("main img").count(), 0);
  }
  assert.equal(boards.size, 1, `the board moved: ${[...boards]}`);
});
