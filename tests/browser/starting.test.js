import assert from "node:assert/strict";
import { test } from "node:test";
import { CONNECTION_ERRORS, ELSEWHERE, eventually, installClock, takeTurns, visit } from "../support/browser.js";
import { enter, startGame } from "../support/client.js";
import { startServer } from "../support/server.js";

const roomAt = async (server, code) => (await fetch(`${server.url}/api/rooms/${code}`)).json();

test("the computer is played at the chosen level, mark and clock, under a remembered name", async (t) => {
  const server = await startServer(t);
  const tab = await visit(t, server.url);
  await tab.field("Your name").fill("Ada");
  await tab.page.reload();
  await tab.field("Level").selectOption("perfect");
  await tab.page.getByRole("combobox", { name: "Mark" }).selectOption("O");
  await tab.field("Clock").selectOption("300+5");
  await tab.press("Play the computer");
  await tab.shows("... .X. ...");
  await tab.says(/Your turn\s+You are O/);
  const { players, clock } = await roomAt(server, tab.room);
  assert.deepEqual(
    [players.X.bot, players.O.name, clock.initial_ms, clock.increment_ms],
    ["perfect", "Ada", 300_000, 5000],
  );
});

test("the computer's instant answer does not drown the announcement of a move", async (t) => {
  const tab = await visit(t, (await startServer(t)).url);
  await tab.press("Play the computer");
  await tab.move(4);
  await eventually(() => tab.page.getByRole("log").textContent(), /^X played centre\.O played [a-z ]+\.$/);
});

test("Quick match pairs two browsers, though the first reloads and the server restarts", async (t) => {
  const server = await startServer(t);
  const first = await visit(t, server.url, { tolerate: CONNECTION_ERRORS });
  await first.press("Quick match");
  await first.says(/Finding an opponent/);
  await first.page.reload();
  await first.says(/Finding an opponent/);
  await server.stop("SIGKILL");
  await first.says(/Reconnecting/);
  await server.start();
  await first.says(/Finding an opponent/);

  const second = await visit(t, server.url);
  await second.press("Quick match");
  await Promise.all([first.says(/You are [XO]/), second.says(/You are [XO]/)]);
  assert.equal(first.room, second.room);
});

test("a seeker whose room is lost seeks again", async (t) => {
  const server = await startServer(t);
  const links = [];
  const sent = [];
  const prepare = (context) =>
    context.routeWebSocket(/ws$/, (link) => {
      const upstream = link.connectToServer();
      link.onMessage((message) => {
        sent.push(JSON.parse(message).type);
        upstream.send(message);
      });
      links.push(link);
    });
  const tab = await visit(t, server.url, { prepare });
  await tab.press("Quick match");
  await tab.says(/Finding an opponent/);
  const lost = tab.room;
  await links[0].close({ code: 1013 });
  await eventually(() => tab.room !== lost, true);
  assert.equal((await enter(t, server, { type: "match" })).room, tab.room);
  await tab.says(/You are [XO]/);
  assert.ok(!sent.includes("resume"), "it must not return to the lost room");
});

test("a seeker who finds nobody is offered the computer", async (t) => {
  const server = await startServer(t);
  const tab = await visit(t, server.url, { prepare: installClock });
  await tab.page.getByRole("radio", { name: "Classic" }).check();
  await tab.press("Quick match");
  await tab.says(/Finding an opponent/);
  await tab.page.clock.fastForward(6000);
  await tab.press("Play the computer");
  await tab.seats("O", /Computer\s+medium/);
  assert.equal((await roomAt(server, tab.room)).variant, "classic");
});

test("Room code takes a code as people type it, or a pasted link", async (t) => {
  const server = await startServer(t);
  const tab = await visit(t, server.url);
  await tab.press("Join game");
  await tab.alerts(/Type a room code/);
  const spellings = [
    (code) => ` ${code.slice(0, 4)}-${code.slice(4)}`.toLowerCase().replaceAll("0", "o"),
    (code) => `Play me! ${server.url}/?utm=chat&room=${code}#top`,
  ];
  for (const spell of spellings) {
    const host = await enter(t, server, { type: "create" });
    await tab.field("Room code").fill(spell(host.room));
    await tab.field("Room code").press("Enter");
    await tab.says(/You are O/);
    assert.equal(tab.room, host.room);
    await tab.press("Leave");
    await host.stateWhere(({ players }) => players.O?.connected === false);
  }
});

test("a chat app that fetches an invite, or runs its scripts, takes no seat", async (t) => {
  const server = await startServer(t);
  const host = await enter(t, server, { type: "create", name: "Ada" });
  const invite = `${server.url}/?room=${host.room}`;
  assert.match(await (await fetch(invite)).text(), /<title>/);
  const preview = await visit(t, invite, { prepare: installClock });
  await preview.says(/Ada is waiting/);
  await preview.page.clock.runFor(3000);
  assert.equal((await roomAt(server, host.room)).players.O, null);
  await preview.press("Watch");
  await preview.says(/You are watching/);
  assert.equal((await roomAt(server, host.room)).players.O, null);
});

test("a full or unknown room says so, and offers a way on", async (t) => {
  const server = await startServer(t);
  const { room } = await startGame(t, server);
  const tab = await visit(t, server.url);
  await tab.field("Room code").fill(room);
  await tab.press("Join game");
  await tab.says(/This room is full/);
  assert.equal(await tab.button("Join game").count(), 0);
  await tab.press("Watch");
  await tab.says(/X's turn\s+You are watching/);

  await tab.page.goto(`${server.url}/?room=00000000`);
  await tab.says(/no such room/);
  await tab.press("Same device");
  await tab.says(/X's turn/);
});

test("a room that has gone says so, and leaves the recent rooms", async (t) => {
  const server = await startServer(t, ["--store", "memory"]);
  const tab = await visit(t, server.url, { tolerate: CONNECTION_ERRORS });
  await tab.press("Same device");
  await tab.move(4);
  await server.restart();
  await tab.says(/has expired/);
  assert.equal(await tab.page.getByRole("navigation").count(), 0);
});

test("a full server says so", async (t) => {
  const server = await startServer(t, ["--max-rooms", "1"]);
  await enter(t, server, { type: "create" });
  const tab = await visit(t, server.url);
  await tab.press("Play a friend");
  await tab.says(/server is full/);
});

test("the home screen lists recent rooms, and Back and Forward work", async (t) => {
  const tab = await visit(t, (await startServer(t)).url);
  await tab.press("Same device");
  await takeTurns([tab], [4, 0]);
  await tab.page.goBack();
  await tab.button("Play a friend").waitFor();
  await tab.page.goForward();
  await tab.says(/X's turn/);
  await tab.move(8);
  await tab.press("Leave");
  await tab.press("Play the computer");
  await tab.says(/Your turn/);
  await tab.press("Leave");

  const recent = tab.page.getByRole("navigation").getByRole("link");
  assert.deepEqual(await recent.locator("bdi").allInnerTexts(), ["X against the computer", "Two at one screen"]);
  await recent.last().click();
  await tab.says(/O's turn/);
  await tab.shows("O.. .X. ..X");
});

test("on localhost the invite can be copied or shared, with a warning that it will not travel", async (t) => {
  const server = await startServer(t);
  const prepare = (context) =>
    context.addInitScript(() => {
      navigator.share = async ({ url }) => Object.assign(window, { shared: url });
    });
  const tab = await visit(t, server.url, { prepare, permissions: ["clipboard-read", "clipboard-write"] });
  await tab.press("Play a friend");
  const link = await tab.inviteLink();
  assert.equal(link, `${server.url}/?room=${tab.room}`);
  await tab.sees(`Code ${tab.room}`);
  await tab.sees(/will not work on another device.*on your network/s);
  await tab.press("Copy");
  await tab.alerts(/Copied/);
  assert.equal(await tab.page.evaluate("navigator.clipboard.readText()"), link);
  await tab.press("Share");
  assert.equal(await tab.page.evaluate("shared"), link);
});

test("on plain HTTP the invite is copied or selected, and never falsely called copied", async (t) => {
  const server = await startServer(t);
  const tab = await visit(t, `http://${ELSEWHERE}:${server.port}`);
  assert.equal(await tab.page.evaluate("navigator.clipboard"), undefined);
  await tab.press("Play a friend");
  const link = await tab.inviteLink();
  assert.ok(await tab.page.getByText("another device").isHidden());
  assert.equal(await tab.button("Share").count(), 0);
  await tab.press("Copy");
  await tab.alerts(/Copied/);

  await tab.page.evaluate("document.execCommand = () => false; getSelection().empty()");
  await tab.press("Copy");
  await tab.alerts(/^The link is selected/);
  assert.equal(await tab.page.evaluate("getSelection().toString()"), link);

  await tab.press("Leave");
  await tab.field("Room code").press("ControlOrMeta+v");
  assert.equal(await tab.field("Room code").inputValue(), link, "the first copy was real");
});
