// Whole games, and what each reader is shown of them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, enter, play, startGame } from "../support/client.js";
import { jsonLines } from "../support/data.js";
import { assertFields, stored } from "../support/expect.js";
import { pipeline, times } from "../support/requests.js";
import { startServer } from "../support/server.js";

for (const { note, about = note, ...expected } of ["games.jsonl", "new-games.jsonl"].flatMap(jsonLines)) {
  test(`two players and a spectator see the same ${expected.variant} game: ${about}`, async (t) => {
    const server = await startServer(t);
    const game = await startGame(t, server, { variant: expected.variant });
    const spectator = await enter(t, server, { type: "watch", room: game.room });
    const last = await play(game, expected.moves);
    await spectator.stateWhere((state) => state.version === last.version);

    const winner = expected.outcome?.winner;
    assertFields(last, { ...expected, status: expected.outcome ? "finished" : "playing" });
    assert.deepEqual(
      [last.players.X.wins, last.players.O.wins, last.draws],
      ["X", "O", null].map((side) => Number(winner === side)),
    );
    for (const reader of [game.x, game.o, spectator]) assert.deepEqual(stored(reader.state), stored(last));
    assert.deepEqual([game.x.state.you, game.o.state.you, spectator.state.you], ["X", "O", "spectator"]);
  });
}

test("random marks fall both ways, and no code or token comes twice", async (t) => {
  const client = await connect(t, await startServer(t));
  await pipeline(client, times(60, () => [{ type: "create", mark: "random" }, { type: "leave" }]).flat());
  const distinct = (field) => new Set(client.messages.map((message) => message[field]).filter(Boolean));
  assert.deepEqual([...distinct("you")].sort(), ["O", "X"]);
  for (const room of distinct("room")) assert.match(room, /^[0-9A-HJKMNP-TV-Z]{8}$/);
  for (const token of distinct("token")) assert.match(token, /^[\w-]{22,}$/);
  assert.deepEqual([distinct("room").size, distinct("token").size], [60, 60]);
});
