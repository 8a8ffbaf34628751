import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { connect } from "../support/client.js";
import { freePort } from "../support/ports.js";
import { startProgram } from "../support/program.js";
import { defer, scratchFolder, startServer } from "../support/server.js";
import { until } from "../support/wait.js";
import { EXAMPLES, FAULTS, isRunning, python, shellEngine } from "./bots.js";

const ARENA = [python, join(EXAMPLES, "arena.py"), "--output", "out.json"];
const startArena = (t, ...args) => startProgram(t, [...ARENA, ...args]);
const readIn = (arena, file) => readFileSync(join(arena.folder, file), "utf8");
const linkOf = async (arena) => new URL((await arena.printed(/^watch at (\S+)\n/))[1]);
const loserOf = ({ players, outcome }) => players[outcome.winner === "X" ? "O" : "X"].name;

/** The path, which has a space in it, of a program that runs `commands`. */
function scriptOf(t, commands) {
  const path = join(scratchFolder(t), "my engine");
  writeFileSync(path, `#!/bin/sh\n${commands}\n`, { mode: 0o755 });
  return path;
}

async function finish(arena, expectedCode = 0) {
  const { code, stdout, stderr } = await arena.ended;
  assert.equal(code, expectedCode, stderr);
  assert.doesNotMatch(stderr, /Traceback|Warning/);
  return { stdout, stderr, ...JSON.parse(readIn(arena, "out.json")) };
}

test("the table, the file and the server's own tournament agree", async (t) => {
  const server = await startServer(t);
  const entrants = ["perfect", `last=${shellEngine(t)}`, "easy"];
  const arena = startArena(t, "--url", server.wsUrl, "--variant", "classic", "--games", "4", ...entrants);
  const code = (await linkOf(arena)).searchParams.get("tournament");
  const { stdout, stderr, standings, games } = await finish(arena);

  const read = async (path) => (await fetch(`${server.url}/api/tournaments/${code}${path}`)).json();
  const table = await read("");
  assert.deepEqual([table.status, table.played, table.entrants], ["finished", 12, standings]);
  assert.deepEqual(games, (await read("/games")).games);
  assert.match(stderr, /^12 of 12 games$/m);
  for (const { rank, name, wins, draws, losses, points } of standings) {
    const mean = points / 8;
    const error = Math.sqrt(((wins + draws / 4) / 8 - mean ** 2) / 7);
    const row = new RegExp(`^${rank} +${name} +${wins} +${draws} +${losses} +(\\S+)% ± (\\S+) +0 +\\d+ ms$`, "m").exec(
      stdout,
    );
    assert.ok(Math.abs(row[1] - mean * 100) < 0.06 && Math.abs(row[2] - error * 100) < 0.06, stdout);
  }
  assert.equal(stdout.match(/ against /g).length, 3);
});

test("engines that always play alike are said to repeat their games", async (t) => {
  const engine = `same=${shellEngine(t)}`;
  const { stdout } = await finish(startArena(t, "--games", "6", engine, engine));
  assert.match(stdout, /^same against same 2 +3 +0 +3 +50.0% ± 22.4 +2$/m);
  assert.match(stdout, /^2 of 6 games were distinct\. A repeated game/m);
});

test("no two entrants get the same name", async (t) => {
  const entrants = ["easy", "easy", `easy 2=${shellEngine(t)}`];
  const { standings } = await finish(startArena(t, "--games", "1", ...entrants));
  assert.deepEqual(standings.map(({ name }) => name).sort(), ["easy", "easy 2", "easy 2 2"]);
});

test("it exports more games than one page holds", async (t) => {
  const engine = `quick=${shellEngine(t)}`;
  const { games } = await finish(startArena(t, "--variant", "classic", "--games", "201", engine, engine));
  assert.equal(games.length, 201);
});

test("with many cores it plays several games at once, and nobody is left waiting", async (t) => {
  const onEightCores = "import os, arena; os.sched_getaffinity = lambda _: range(8); arena.main()";
  // No engine moves before two games are in play, in each of which one engine has been asked.
  const waitsForOthers = shellEngine(
    t,
    "touch asked-$$; until [ $(ls asked-* | wc -l) -ge 2 ]; do sleep 0.02; done; echo $move",
  );
  const entrants = [..."abcde"].map((name) => `${name}=${waitsForOthers}`);
  const command = [
    python,
    "-c",
    onEightCores,
    "--output",
    "out.json",
    "--games",
    "3",
    "--move-ms",
    "15000",
    ...entrants,
  ];
  const { games, standings } = await finish(startProgram(t, command, { env: { PYTHONPATH: EXAMPLES } }));
  assert.deepEqual([games.length, games.filter((game) => game.fault)], [30, []]);
  for (const { wins, draws, losses } of standings) assert.equal(wins + draws + losses, 12);
});

test("it plays no more games at once than a container's quota has cores for", async (t) => {
  const script = `import os, pathlib, arena_contest as it
os.sched_getaffinity = lambda _: range(64)
it.CPU_QUOTA = pathlib.Path("cpu.max")
for quota in ("max", 450000, 50000):
    it.CPU_QUOTA.write_text(f"{quota} 100000\\n")
    print(it.games_at_once())`;
  const { stdout, stderr } = await startProgram(t, [python, "-c", script], { env: { PYTHONPATH: EXAMPLES } }).ended;
  assert.equal(stdout, "32\n2\n1\n", stderr);
});

for (const [kind, turn] of Object.entries(FAULTS)) {
  test(`${kind} forfeits that game alone, and is reported`, async (t) => {
    // It floods its standard error, and goes wrong on its second turn of the first game only.
    const once = `head -c 300000 /dev/zero >&2; echo >&2
      if [ "$moved" ] && [ ! -e done ]; then touch done; ${turn}; else moved=1; echo $move; fi`;
    const arena = startArena(t, "--move-ms", "1000", `good=${shellEngine(t)}`, `bad=${shellEngine(t, once)}`);
    const { stdout, stderr, games } = await finish(arena);
    assert.deepEqual([games.map((game) => game.fault), loserOf(games[0])], [[kind, undefined], "bad"]);
    assert.match(stderr, new RegExp(`^bad forfeits as [XO] against good, by ${kind}: .+\\n.*: 2 2, 2 1`, "m"));
    assert.match(stderr, /^ {2}stderr: last words$/m);
    assert.ok(stderr.length < 3000);
    assert.match(stdout, / bad .* 1 +\d+ ms$/m);
  });
}

test("an engine that says nothing of its own is reported with the likely cause", async (t) => {
  for (const [turn, cause] of [
    ["exit 3", /by crash: it ended with status 3$/m],
    ["kill -TERM $$", /by crash: it ended with signal 15 \(Terminated\)$/m],
    ["sleep 60 & exit 4", /by crash: it ended with status 4$/m],
    ["exec sleep 60 >&-", /by crash: it closed its output$/m],
    ["printf '%s' \"$move\"", /by timeout: .* before its first move; does it flush each line\?$/m],
  ]) {
    const arena = startArena(t, "--games", "1", "--move-ms", "1000", "easy", `bad=${shellEngine(t, turn)}`);
    assert.match((await finish(arena)).stderr, cause);
  }
});

test("a program's path needs no quotes, and if the program goes, only its own games are forfeited", async (t) => {
  const goes = scriptOf(t, `exec ${shellEngine(t, 'rm -f "$PROGRAM"; echo $move')}`);
  const arena = startProgram(t, [...ARENA, "easy", `goes=${goes}`], { env: { PROGRAM: goes } });
  const { games, stderr } = await finish(arena);
  assert.deepEqual([games.map((game) => game.fault), loserOf(games[1])], [[undefined, "crash"], "goes"]);
  assert.match(stderr, /^ {2}stderr: cannot start .*my engine/m);
});

test("the table is printed even if the file cannot be written in the end", async (t) => {
  const { code, stdout, stderr } = await startArena(t, "--output", "/dev/full", "easy", "hard").ended;
  assert.equal(code, 1);
  assert.match(stdout, /of 2 games were distinct/);
  assert.match(stderr, /^cannot write \/dev\/full: No space left/m);
});

test("a game waits for an engine that is still starting", async (t) => {
  // It counts for a while, says whether its turn has come meanwhile, and crashes so that this is reported.
  const start = "for ((i = 0; i < 20000; i++)); do :; done; read -t 0 && echo late >&2 || echo ready >&2; read";
  const { stderr } = await finish(startArena(t, "easy", `slow=bash -c '${start}'`));
  assert.deepEqual(stderr.match(/stderr: .*/g), ["stderr: ready", "stderr: ready"]);
});

test("what cannot be played is refused before any game", async (t) => {
  for (const [args, cause] of [
    [["easy", "mine=./no-such-engine"], /cannot start '.\/no-such-engine'/],
    [["easy", "expert"], /'expert' is neither NAME=COMMAND nor a level of recursive: easy, medium, hard, perfect/],
    [["easy", "mine="], /neither NAME=COMMAND/],
    [["easy"], /needs two entrants/],
    [["easy", "hard", "--variant", "chess"], /--variant must be one of recursive/],
    [["easy", "hard", "--games", "501"], /games_per_pair must be/],
    [["easy", "hard", "--move-ms", "5"], /initial_ms must be/],
    [["easy", "hard", "--output", "no/such/folder.json"], /cannot write/],
    [["easy", "hard", "--output", "."], /cannot write \.: Is a directory/],
    [["easy", "hard", "--output", join(scriptOf(t, ""), "out.json")], /cannot write .*: Not a directory/],
    [["easy", "hard", "--url", "nowhere"], /nowhere isn't a server's URL/],
    [["easy", "hard", "--url", `http://127.0.0.1:${await freePort()}`], /cannot read .*refused/],
  ]) {
    const arena = startArena(t, ...args);
    const { code, stdout, stderr } = await arena.ended;
    assert.ok(code > 0 && stdout === "", stdout + stderr);
    assert.deepEqual(readdirSync(arena.folder), []);
    assert.match(stderr, cause);
    assert.doesNotMatch(stderr, /Traceback/);
  }
});

test("someone who enters by the link is removed, and every game is still played", async (t) => {
  const server = await startServer(t);
  const patient = shellEngine(t, "until [ -e go ]; do sleep 0.02; done; echo $move");
  const arena = startArena(t, "--url", server.url, "--games", "4", "--move-ms", "15000", `a=${patient}`, "easy");
  const tournament = (await linkOf(arena)).searchParams.get("tournament");
  await until(
    "a game is on",
    async () => (await (await fetch(`${server.url}/api/tournaments/${tournament}`)).json()).entrants[0].room,
  );
  const stranger = await connect(t, server);
  const { token } = await stranger.request({ type: "enter", tournament, name: "stranger" });
  assert.equal((await stranger.request({ type: "match", tournament, token })).type, "joined");
  writeFileSync(join(arena.folder, "go"), "");

  const { standings, games } = await finish(arena);
  assert.deepEqual(standings.map(({ name }) => name).sort(), ["a", "easy"]);
  assert.deepEqual(
    games.map((game) => game.fault),
    Array(4).fill(undefined),
  );
});

/** It plays one game and hangs in the second. It notes its own process, a child, and one in another session. */
const HANGS_IN_GAME_2 = `
  if [ ! "$noted" ]; then
    noted=1; sleep 60 & child=$!; setsid sleep 60 & echo $$ $child $! >> pids
    if [ -e played ]; then touch hung; wait; fi
    touch played
  fi
  echo $move`;

async function startUntilHung(t, ...flags) {
  const arena = startArena(t, ...flags, "--move-ms", "15000", "easy", `hangs=${shellEngine(t, HANGS_IN_GAME_2)}`);
  await until("the engine hangs", () => existsSync(join(arena.folder, "hung")));
  const { pid } = arena.process;
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").trim().split(" ");
  return { arena, children, noted: readIn(arena, "pids").trim().split(/\s+/) };
}

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(`${signal} gives the table so far, and leaves no process`, async (t) => {
    const { arena, children, noted } = await startUntilHung(t);
    assert.deepEqual(noted.map(isRunning), [false, false, false, true, true, true]);
    arena.process.kill(signal);
    const { stdout, games } = await finish(arena, 130);
    assert.equal(games.length, 1);
    assert.match(stdout, /^1 of 1 games were distinct/m);
    assert.deepEqual([...children, ...noted].filter(isRunning), []);
  });
}

test("the file is written even if the signal has also ended whatever reads the arena's output", async (t) => {
  const { arena } = await startUntilHung(t);
  for (const stream of [arena.process.stdout, arena.process.stderr]) stream.destroy();
  arena.process.kill("SIGHUP");
  await arena.ended;
  assert.equal(JSON.parse(readIn(arena, "out.json")).games.length, 1);
});

test("even SIGKILL takes its server, its engines and their children with it", async (t) => {
  const { arena, children, noted } = await startUntilHung(t);
  const [engine, child, inAnotherSession] = noted.slice(-3);
  defer(t, () => process.kill(Number(inAnotherSession)));
  assert.ok(children.includes(engine) && isRunning(child));
  arena.process.kill("SIGKILL");
  await until("they have ended", () => ![...children, child].some(isRunning));
});

test("a server that loses the tournament does not cost the table, or the games that were finished", async (t) => {
  const server = await startServer(t, ["--store", "memory"]);
  const { arena } = await startUntilHung(t, "--url", server.url);
  const url = `${server.url}/api/tournaments/${(await linkOf(arena)).searchParams.get("tournament")}/games`;
  const exported = await until("the game is counted", async () => (await (await fetch(url)).json()).games[0]);
  await server.restart();
  const { stdout, stderr, games } = await finish(arena, 1);
  assert.deepEqual(games, [{ ...exported, ended_at: games[0].ended_at }]);
  assert.match(games[0].ended_at, /^[\d-]{10}T[\d:]{8}\.\d{3}Z$/);
  assert.match(stdout, /^1 of 1 games were distinct/m);
  assert.match(stderr, /^stopped early: room_not_found/m);
});

test("Ctrl-C gives the table while the server is down", async (t) => {
  const server = await startServer(t);
  const { arena } = await startUntilHung(t, "--url", server.url);
  await server.stop("SIGKILL");
  arena.process.kill("SIGINT");
  assert.equal((await finish(arena, 130)).games.length, 1);
});

test("every game is played over a restart of the server", async (t) => {
  const server = await startServer(t);
  const patient = shellEngine(t, "touch asked; until [ -e go ]; do sleep 0.02; done; echo $move");
  const arena = startArena(t, "--url", server.url, "--games", "4", "--move-ms", "15000", `a=${patient}`, "easy");
  await until("a game is on", () => existsSync(join(arena.folder, "asked")));
  await server.restart("SIGKILL");
  writeFileSync(join(arena.folder, "go"), "");
  const { games } = await finish(arena);
  assert.deepEqual([games.length, games.filter((game) => game.fault)], [4, []]);
});
