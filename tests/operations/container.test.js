// What a container asks of its program: to be PID 1, to run as a stranger, and to report its health.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, copyFileSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createConnection, createServer } from "node:net";
import { join } from "node:path";
import test from "node:test";
import { enter, play, startGame } from "../support/client.js";
import { assertRefusesToStart } from "../support/process.js";
import { runProgram } from "../support/program.js";
import { binary, defer, scratchFolder, startServer } from "../support/server.js";
import { ANY_PORT, assertServesAGame, LOOPBACK, launch } from "./operator.js";

const isRoot = process.getuid() === 0;
const NAMESPACE = [...(isRoot ? [] : ["--map-root-user"]), "--pid", "--fork", "--kill-child", "--mount-proc"];
const noNamespaces = spawnSync("unshare", [...NAMESPACE, "true"]).status !== 0 && "unshare is not allowed here";

async function stallMidHeader(t, server) {
  const socket = createConnection(server.port, "127.0.0.1").on("error", () => {});
  defer(t, () => socket.destroy());
  await once(socket, "connect");
  socket.write("GET / HTTP/1.1\r\nHost: loc");
}

for (const signal of ["SIGTERM", "SIGINT"]) {
  test(`as PID 1, ${signal} ends it within 3 s, whatever its clients do`, { skip: noNamespaces }, async (t) => {
    const server = await launch(t, ["unshare", ...NAMESPACE, binary, ...ANY_PORT]);
    const parent = server.process.pid;
    const pid = Number(readFileSync(`/proc/${parent}/task/${parent}/children`, "utf8"));
    assert.match(readFileSync(`/proc/${pid}/status`, "utf8"), /^NSpid:.*\s1$/m);

    const game = await startGame(t, server);
    const deaf = await enter(t, server, { type: "watch", room: game.room });
    deaf.socket.pause();
    for (let count = 0; count < 1000; count++) deaf.send({ type: "sync" });
    await stallMidHeader(t, server);
    await play(game, [4, 0]);

    const signalledAt = Date.now();
    process.kill(pid, signal);
    assert.equal((await server.ended).code, 0, server.stderr);
    assert.ok(Date.now() - signalledAt < 3000, `took ${Date.now() - signalledAt} ms`);
    assert.deepEqual([await game.x.closed, await game.o.closed], [1001, 1001]);
  });
}

/** A command that runs the server as a user other than root, on a volume of theirs with this mode. */
function asUnprivileged(t, mode) {
  const uid = isRoot ? 10001 : process.getuid();
  const [programs, volume] = [scratchFolder(t), scratchFolder(t)];
  const copy = join(programs, "tictactoe-server"); // The build folder may be closed to that user.
  copyFileSync(binary, copy);
  chmodSync(programs, 0o755);
  if (isRoot) chownSync(volume, uid, uid);
  chmodSync(volume, mode);
  const wrapper = isRoot ? ["setpriv", `--reuid=${uid}`, `--regid=${uid}`, "--clear-groups"] : [];
  const options = { cwd: "/", env: { TTT_STORE: `sqlite:${volume}/tictactoe.db` } };
  return { uid, volume, command: [...wrapper, copy, ...ANY_PORT], options };
}

test("an unprivileged user can serve from a fresh volume", async (t) => {
  const { uid, volume, command, options } = asUnprivileged(t, 0o755);
  await assertServesAGame(t, await launch(t, command, options));
  assert.equal(statSync(join(volume, "tictactoe.db")).uid, uid);
});

test("that user can back up the live store twice to one name, writing only to the volume", async (t) => {
  const { volume, command, options } = asUnprivileged(t, 0o755);
  const server = await launch(t, command, options);
  const game = await startGame(t, server);
  const copy = join(volume, "backup.db");
  for (const cell of [4, 0]) {
    await play(game, [cell]);
    const { code, stderr } = await runProgram(t, [...command, "--backup", copy], options);
    assert.equal(code, 0, stderr);
  }
  const restored = await startServer(t, ["--store", `sqlite:${copy}`]);
  assert.deepEqual(
    (await enter(t, restored, { type: "resume", room: game.room, token: game.x.token })).state.moves,
    [4, 0],
  );
});

test("an unwritable volume is named, with the user's id", async (t) => {
  const { uid, volume, command, options } = asUnprivileged(t, 0o555);
  assertRefusesToStart(await runProgram(t, command, options), new RegExp(volume), new RegExp(`\\b${uid}\\b`));
});

test("--healthcheck finds the server from the same settings, and opens no store", async (t) => {
  const server = await startServer(t);
  const cwd = scratchFolder(t);
  const check = (flags, env) => runProgram(t, [binary, "--healthcheck", ...LOOPBACK, ...flags], { cwd, env });
  assert.equal((await check(["--port", server.port])).code, 0);
  assert.equal((await check([], { TTT_PORT: server.port })).code, 0);
  assert.equal((await check([], { PORT: server.port })).code, 0);
  assert.deepEqual(readdirSync(cwd), []);

  await server.stop();
  assert.equal((await check(["--port", server.port])).code, 1);
});

for (const [fault, answer] of Object.entries({
  "is not ready": (socket) => socket.end("HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\n\r\n"),
  "never answers": () => {},
})) {
  test(`--healthcheck fails if the server ${fault}`, async (t) => {
    let request = "";
    const listener = createServer((socket) => {
      socket.on("error", () => {});
      socket.once("data", (data) => {
        request = String(data);
        answer(socket);
      });
    }).listen(0, "127.0.0.1");
    defer(t, () => listener.close());
    await once(listener, "listening");
    const { code } = await runProgram(t, [binary, "--healthcheck", ...LOOPBACK, "--port", listener.address().port]);
    assert.equal(code, 1);
    assert.match(request, /^GET \/readyz /);
  });
}
