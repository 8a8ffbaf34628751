// A bot's move across a real crash. The unit tests cover the rest, in virtual time.
import assert from "node:assert/strict";
import { test } from "node:test";
import { enter } from "../support/client.js";
import { times } from "../support/requests.js";
import { startServer } from "../support/server.js";

test("a server killed on the bot's turn makes that move once it is back", async (t) => {
  const server = await startServer(t);
  const humans = await Promise.all(times(20, () => enter(t, server, { type: "create", opponent: "bot" })));
  for (const human of humans) {
    human.socket.once("message", () => server.process.kill("SIGKILL"));
    human.send({ type: "move", cell: 4 });
  }
  await server.exited;
  await server.start();
  for (const { room, token, state: shown } of humans) {
    const back = await enter(t, server, { type: "resume", room, token });
    const state = await back.request({ type: "sync" });
    assert.equal(state.turn, "X");
    assert.deepEqual(state.moves.slice(0, shown.moves.length), shown.moves);
  }
});
