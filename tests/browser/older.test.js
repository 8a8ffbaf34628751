// Chromium is made to lack what Safari 15, Chrome 90 or Firefox 115 lacks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { takeTurns, visit } from "../support/browser.js";
import { startServer } from "../support/server.js";

function removeNewerStyle() {
  const units = /(?<=\d)([sdl]v[hw]|cq[whib])\b/g;
  const features = /color-mix|container-type|focus-visible|:has\b|(?<=[{;])(scale|rotate|translate|appearance)(?=:)/g;
  addEventListener("DOMContentLoaded", () => {
    const style = document.querySelector("style");
    style.textContent = style.textContent.replace(units, "unknown").replace(features, "unknown");
  });
}

function removeNewerFunctions() {
  const newer = [
    [Array.prototype, "at findLast findLastIndex toSorted toReversed toSpliced with"],
    [String.prototype, "at isWellFormed toWellFormed"],
    [Object, "hasOwn groupBy"],
    [Promise, "withResolvers"],
    [Intl, "Segmenter"],
    [AbortSignal, "timeout any abort"],
    [AbortSignal.prototype, "throwIfAborted reason"],
    [Crypto.prototype, "randomUUID"],
    [Element.prototype, "checkVisibility"],
    [Navigator.prototype, "storage"],
    [window, "structuredClone Notification BroadcastChannel"],
  ];
  for (const [owner, names] of newer) for (const name of names.split(" ")) delete owner[name];
}

test("games are played and reviewed with the newer functions and units taken away", async (t) => {
  const prepare = async (context) => {
    await context.addInitScript(removeNewerFunctions);
    await context.addInitScript(removeNewerStyle);
  };
  const tab = await visit(t, (await startServer(t)).url, {
    prepare,
    bypassCSP: true,
    viewport: { width: 390, height: 664 },
  });
  const styleOf = (selector, property) =>
    tab.page.$eval(selector, (element, property) => getComputedStyle(element)[property], property);
  await tab.field("Your name").fill("🇫🇷".repeat(17));
  assert.equal(await tab.field("Your name").inputValue(), "🇫🇷".repeat(16));
  await tab.press("Same device");
  await takeTurns([tab], [0, 3, 1, 4, 2]);
  assert.equal(await styleOf("#board", "width"), "374px");
  await tab.press("Review");
  await tab.says(/is about to play/);
  await tab.press("Leave");

  await tab.choose("Ultimate");
  await tab.press("Same device");
  await tab.move(40);
  assert.ok(Number.parseFloat(await styleOf("#squares", "columnGap")) > 8, "the small boards stand apart");
  assert.notEqual(await styleOf("[data-open]", "boxShadow"), "none");
  assert.notEqual(await styleOf("[data-open]", "backgroundColor"), "rgba(0, 0, 0, 0)");
});

test("a browser that cannot read the script, or lay out a board, is told what it needs", async (t) => {
  const { url } = await startServer(t);
  const cannotRead = (context) =>
    context.route(`${url}/`, async (route) => {
      const page = await (await route.fetch()).text();
      await route.fulfill({ contentType: "text/html", body: page.replace('type="module"', 'type="unknown"') });
    });
  const cannotLayOut = (context) => context.addInitScript("CSS.supports = () => false");
  for (const prepare of [cannotRead, cannotLayOut]) {
    await (await visit(t, url, { prepare })).sees("at least Safari 15, Chrome 90 or Firefox 115");
  }
  assert.equal(await (await visit(t, url)).page.getByText("Safari 15").count(), 0);
});
