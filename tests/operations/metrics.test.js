import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { connect, enter, play, startGame } from "../support/client.js";
import { blocksOf } from "../support/manual.js";
import { runProgram } from "../support/program.js";
import { root, scratchFolder, startServer } from "../support/server.js";
import { until } from "../support/wait.js";
import { handshake, scrape } from "./operator.js";

const manual = readFileSync(join(root, "docs/monitoring.md"), "utf8");

/** The series whose names start with `prefix` and that are not zero, by the rest of their names. */
function above0(metrics, prefix) {
  const found = [...metrics].filter(([series, value]) => series.startsWith(prefix) && value > 0);
  return Object.fromEntries(found.map(([series, value]) => [series.slice(prefix.length), value]));
}

test("promtool finds no fault with /metrics", async (t) => {
  const server = await startServer(t);
  await play(await startGame(t, server), [0, 3, 1, 4, 2]);
  const response = await fetch(`${server.url}/metrics`);
  assert.match(response.headers.get("content-type"), /^text\/plain; version=0\.0\.4/);
  const input = await response.text();
  assert.match(input, /^ttt_moves_total 5$/m);
  assert.deepEqual(await runProgram(t, ["promtool", "check", "metrics"], { input }), {
    code: 0,
    stdout: "",
    stderr: "",
  });
});

test("rooms, moves, games and errors are counted", async (t) => {
  const server = await startServer(t);
  const recursive = await startGame(t, server);
  await recursive.o.request({ type: "move", cell: 0 });
  await play(recursive, [0, 3, 1, 4, 2]);
  await play(await startGame(t, server, { variant: "classic" }), [0, 1, 7, 4, 2, 6, 3, 5, 8]);
  const lone = await enter(t, server, { type: "create", opponent: "bot" });
  for (const cell of [9, 9, 4]) await lone.request({ type: "move", cell });
  await lone.request({ type: "resign" });

  const metrics = await scrape(server);
  for (const name of ["ttt_rooms", "ttt_rooms_loaded", "ttt_rooms_created_total"]) assert.equal(metrics.get(name), 3);
  assert.equal(metrics.get("ttt_connections"), 5);
  assert.equal(metrics.get("ttt_store_up"), 1);
  assert.equal(metrics.get("ttt_moves_total"), 5 + 9 + 2);
  assert.deepEqual(above0(metrics, "ttt_games_total"), {
    '{reason="line",variant="recursive"}': 1,
    '{reason="resignation",variant="recursive"}': 1,
    '{reason="draw",variant="classic"}': 1,
  });
  assert.deepEqual(above0(metrics, "ttt_errors_total"), { '{code="not_your_turn"}': 1, '{code="invalid_request"}': 2 });

  await lone.close();
  await until("the empty room leaves memory", async () => (await scrape(server)).get("ttt_rooms_loaded") === 2);
  await server.restart();
  const restarted = await scrape(server);
  assert.deepEqual([restarted.get("ttt_rooms"), restarted.get("ttt_moves_total")], [3, 0]);
});

test("each request and each commit is timed, in seconds", async (t) => {
  const server = await startServer(t);
  const game = await startGame(t, server);
  const before = await scrape(server);
  const startedAt = performance.now();
  await play(game, [4, 0, 8]);
  await game.x.request({ type: "ping" });
  const after = await scrape(server);
  const seconds = (performance.now() - startedAt) / 1000;

  const rise = (series) => after.get(series) - before.get(series);
  for (const [name, count] of Object.entries({ ttt_request_duration_seconds: 4, ttt_commit_duration_seconds: 3 })) {
    assert.deepEqual([rise(`${name}_count`), rise(`${name}_bucket{le="+Inf"}`)], [count, count], name);
    assert.ok(rise(`${name}_sum`) > 0 && rise(`${name}_sum`) < seconds, name);
  }
});

test("a bot's search is timed, in seconds", async (t) => {
  const server = await startServer(t);
  const startedAt = performance.now();
  const lone = await enter(t, server, {
    type: "create",
    variant: "ultimate",
    opponent: "bot",
    level: "hard",
    mark: "O",
  });
  await lone.stateWhere((state) => state.moves.length === 1);
  const metrics = await scrape(server);
  const seconds = (performance.now() - startedAt) / 1000;

  const [waited, took] = ["wait", "duration"].map((name) => metrics.get(`ttt_search_${name}_seconds_sum`));
  assert.ok(took > 0 && waited + took < seconds, `${waited} and ${took} of ${seconds} s`);
  for (const name of ["wait", "duration"]) assert.equal(metrics.get(`ttt_search_${name}_seconds_count`), 1);
  assert.equal(metrics.get("ttt_searches_waiting"), 0);
});

test("connections that end or are refused are counted by cause", async (t) => {
  const limits = ["--max-connections=2", "--max-connections-per-address=1", "--allowed-origin=https://a.example"];
  const server = await startServer(t, limits);
  const endings = {
    closed: (client) => client.close(),
    lost: (client) => client.socket.terminate(),
    message_too_big: (client) => client.send(" ".repeat(5000)),
    bad_frame: (client) => client.socket.send(Buffer.from([0xff]), { binary: false }),
    invalid_requests: (client) => Array.from({ length: 101 }, () => client.send("?")),
  };
  const expected = {};
  for (const [cause, end] of Object.entries(endings)) {
    await end(await connect(t, server));
    await until(`${cause} is noticed`, async () => (await scrape(server)).get("ttt_connections") === 0);
    expected[`{cause="${cause}"}`] = 1;
    assert.deepEqual(above0(await scrape(server), "ttt_disconnects_total"), expected);
  }

  const elsewhere = (number) => ({ localAddress: `127.0.0.${number}` });
  for (const options of [{ origin: "https://b.example" }, {}, {}, elsewhere(2), elsewhere(3)]) {
    await handshake(t, server, options);
  }
  assert.deepEqual(above0(await scrape(server), "ttt_connections_refused_total"), {
    '{cause="origin"}': 1,
    '{cause="max_connections_per_address"}': 1,
    '{cause="max_connections"}': 1,
  });
});

test("every series exists from the start, so nothing that a client sends can add one", async (t) => {
  const server = await startServer(t);
  const atStart = [...(await scrape(server)).keys()];
  const game = await startGame(t, server, { name: "Ada" });
  await play(game, [0, 3, 1, 4, 2]);
  for (const request of [{ type: "novel" }, { type: "sync", novel: 1 }]) await game.x.request(request);
  for (const path of ["novel", "api/novel", "api/rooms/NOVEL"]) await fetch(`${server.url}/${path}`);
  await game.o.close();
  assert.deepEqual([...(await scrape(server)).keys()], atStart);
});

test("the manual lists every metric and cause, and its alerts are sound", async (t) => {
  const text = await (await fetch(`${(await startServer(t)).url}/metrics`)).text();
  const all = (pattern, source) => new Set([...source.matchAll(pattern)].map(([, word]) => word));
  const names = all(/^# TYPE (\w+)/gm, text);
  assert.deepEqual(all(/^\| `(ttt_\w+)`/gm, manual), names);
  for (const cause of all(/cause="(\w+)"/g, text)) assert.ok(manual.includes(`\`${cause}\``), cause);

  const [, rules] = /^```yaml\n(groups:.*?)^```/ms.exec(manual);
  for (const name of all(/(ttt_\w+)/g, rules)) assert.ok(names.has(name.replace(/_bucket$/, "")), name);
  const file = join(scratchFolder(t), "rules.yml");
  writeFileSync(file, rules);
  const { code, stderr } = await runProgram(t, ["promtool", "check", "rules", file]);
  assert.equal(code, 0, stderr);
});

test("promtool accepts the manual's scrape job, with its token in a file", async (t) => {
  const folder = scratchFolder(t);
  const [job] = blocksOf("monitoring.md", "Metrics", "yaml");
  writeFileSync(join(folder, "tictactoe-token"), "the-operators-secret-token\n");
  writeFileSync(join(folder, "prometheus.yml"), job.replace("/etc/prometheus", folder));
  const { code, stderr } = await runProgram(t, ["promtool", "check", "config", join(folder, "prometheus.yml")]);
  assert.equal(code, 0, stderr);
});
