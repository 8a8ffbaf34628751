// How long the page takes to load in Chromium on a slow link, on a first visit and on a repeat.
import { launch } from "../../support/browser.js";
import { each, fixed, median, spread, verdict } from "../figures.js";

const BYTES_A_SECOND = 400_000 / 8;
const LINK = { offline: false, latency: 400, downloadThroughput: BYTES_A_SECOND, uploadThroughput: BYTES_A_SECOND };
const VISITS = { first: { bound_ms: 1250 }, repeat: { bound_ms: 700 } };

/** Runs in the page. The script unhides `main` once it can be used, and a timer set in that frame runs after its paint. */
function noteWhenUsable() {
  window.usable = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector("main:not([hidden])")) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    });
    observer.observe(document, { subtree: true, attributeFilter: ["hidden"] });
  });
}

/** Both visits, in a profile that has never seen the page. */
async function visitTwice(browser, url) {
  const context = await browser.newContext({ viewport: { width: 390, height: 844 } });
  await context.addInitScript(noteWhenUsable);
  const visits = {};
  for (const name of Object.keys(VISITS)) {
    // A new tab has the profile's cache, and no page kept in memory.
    const page = await context.newPage();
    const devTools = await context.newCDPSession(page);
    const traffic = { requests: 0, bytes: 0 };
    devTools.on("Network.loadingFinished", ({ encodedDataLength }) => {
      traffic.requests++;
      traffic.bytes += encodedDataLength;
    });
    await devTools.send("Network.enable");
    await devTools.send("Network.emulateNetworkConditions", LINK);
    await page.goto(url);
    visits[name] = { ms: await page.evaluate("usable"), ...traffic };
    await page.close();
  }
  await context.close();
  return visits;
}

export const page = {
  title: "Loading the page at 400 kbit/s with 400 ms of latency",
  async run(rig, { rounds }) {
    const server = await rig.server("memory");
    const browser = await launch();
    const results = [];
    try {
      // The first round would also time the browser's own start.
      await visitTwice(browser, server.url);
      while (results.length < rounds) results.push(await visitTwice(browser, server.url));
    } finally {
      await browser.close();
    }
    const figures = (name, key) => each(each(results, name), key);
    const markdown =
      `A first visit works after ${spread(figures("first", "ms"))} ms and ${fixed(median(figures("first", "bytes")))} bytes, ` +
      `and a repeat after ${spread(figures("repeat", "ms"))} ms.`;
    const checks = Object.entries(VISITS).map(
      ([name, { bound_ms }]) => `ms for a ${name} visit ${verdict(median(figures(name, "ms")), "at most", bound_ms)}`,
    );
    return { results, checks, markdown };
  },
};
