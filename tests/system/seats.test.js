// Seats and tokens, where sockets, disks and logs matter. The unit tests cover the rest, in virtual time.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { enter, play, startGame } from "../support/client.js";
import { http, untilConnections } from "../support/requests.js";
import { startServer } from "../support/server.js";

test("a frozen link does not block a resume, and its later death changes nothing", async (t) => {
  const server = await startServer(t);
  const { x: frozen, o, room } = await startGame(t, server);
  frozen.socket.pause();
  const x = await enter(t, server, { type: "resume", room, token: frozen.token });
  await play({ x, o }, [4]);
  frozen.socket.terminate();
  await untilConnections(server, 2);
  await play({ x, o }, [0, 8]);
  assert.ok(o.messages.every((message) => message.players?.X.connected ?? true));
});

test("a token reaches nobody but its holder, nor the disk, nor the log", async (t) => {
  const server = await startServer(t, ["--log-level", "debug"]);
  const { x, o, room } = await startGame(t, server, { name: "Findable" });
  const spectator = await enter(t, server, { type: "watch", room });
  await enter(t, server, { type: "resume", room, token: x.token });
  await play({ x, o }, [4, 0]);
  const { body } = await http(server, `/api/rooms/${room}`);
  await server.stop("SIGKILL");

  const disk = Buffer.concat(readdirSync(server.folder).map((name) => readFileSync(join(server.folder, name))));
  assert.ok(disk.includes("Findable"), "the room is on the disk, in a form that a search can find");
  assert.ok(!disk.includes(x.token) && !disk.includes(Buffer.from(x.token, "base64url")));
  assert.ok(!JSON.stringify([o.messages, spectator.messages, body, server.logs]).includes(x.token));
});
