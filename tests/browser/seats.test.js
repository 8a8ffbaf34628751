import assert from "node:assert/strict";
import { test } from "node:test";
import { meet, takeTurns, visit } from "../support/browser.js";
import { enter } from "../support/client.js";
import { startServer } from "../support/server.js";

test("a seat survives a reload, and a closed browser", async (t) => {
  const { x, o } = await meet(t, (await startServer(t)).url);
  await x.move(4);
  await o.page.reload();
  await o.move(0);

  const [address, storageState] = [x.page.url(), await x.page.context().storageState()];
  await x.page.context().close();
  await o.seats("X", /away/);
  const reopened = await visit(t, address, { storageState });
  await reopened.move(8);
  await o.shows("O.. .X. ..X");
  await o.seats("X", /here/);
});

test("a host who opens their own invite is told so, and both tabs are one player", async (t) => {
  const server = await startServer(t);
  const host = await visit(t, server.url);
  await host.press("Play a friend");
  const second = await host.sibling(await host.inviteLink());
  await second.says(/This is your room/);

  const guest = await enter(t, server, { type: "join", room: host.room });
  await second.move(4);
  await host.shows("... .X. ...");
  await second.page.close();
  await guest.request({ type: "move", cell: 0 });
  await host.move(8);
});

test("by choice a second tab is a second player, and each keeps its own seat", async (t) => {
  const x = await visit(t, (await startServer(t)).url);
  await x.press("Play a friend");
  const o = await x.sibling(await x.inviteLink());
  await o.press("Join as a second player");
  await o.says(/You are O/);
  await Promise.all([x.page.reload(), o.page.reload()]);
  await Promise.all([x.says(/You are X/), o.says(/You are O/)]);
  await takeTurns([x, o], [4, 0]);
  await x.shows("O.. .X. ...");
});

test("with storage blocked, the page plays and keeps its seat over a reload", async (t) => {
  const prepare = (context) =>
    context.addInitScript(() => {
      const get = () => {
        throw new DOMException("blocked", "SecurityError");
      };
      Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
    });
  const { x, o } = await meet(t, (await startServer(t)).url, { prepare });
  await x.page.reload();
  await x.move(4);
  await o.shows("... .X. ...");
});

test("damaged storage is ignored, and a wrong token leads to the invite", async (t) => {
  const server = await startServer(t);
  const { room } = await enter(t, server, { type: "create", name: "Ada" });
  const tab = await visit(t, server.url);
  const seats = JSON.stringify([null, 7, { room, token: "x".repeat(22) }]);
  await tab.page.evaluate((seats) => Object.assign(localStorage, { "ttt.name": "{", "ttt.seats": seats }), seats);
  await tab.page.goto(`${server.url}/?room=${room}`);
  await tab.says(/Ada is waiting/);
  assert.equal(await tab.field("Your name").inputValue(), "");
  await tab.press("Join game");
  await tab.says(/You are O/);
});
