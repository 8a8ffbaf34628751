// A Redis that has reached maxmemory.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { connect, enter, play, startGame } from "../support/client.js";
import { assertError } from "../support/expect.js";
import { startRedis } from "../support/redis.js";
import { startRedisRelay } from "../support/redis-relay.js";
import { startServer } from "../support/server.js";
import { until } from "../support/wait.js";

/**
 * A Redis that `setFull` fills and empties, and a way to start nodes on it. Newer versions refuse SUBSCRIBE when
 * they are full. So that any version does, the relay then turns it into INCR, which draws the same error.
 */
async function startFillableRedis(t, refusesSubscribe, flags = []) {
  const redis = await startRedis(t);
  let refusing = false;
  const rewrite = (text) => (refusing ? text.replaceAll("$9\r\nSUBSCRIBE\r\n", "$4\r\nINCR\r\n") : text);
  const { url } = await startRedisRelay(t, redis, rewrite);
  const setFull = async (full) => {
    // An INCR must never reach a Redis that has space.
    refusing = false;
    assert.equal(await redis.cli("config", "set", "maxmemory", full ? "1" : "0"), "OK");
    refusing = full && refusesSubscribe;
  };
  return { redis, setFull, startNode: () => startServer(t, ["--store", url, ...flags]) };
}

for (const [kind, refusesSubscribe] of [
  ["is full", false],
  ["is full and refuses SUBSCRIBE", true],
]) {
  describe(`when Redis ${kind}`, { concurrency: true }, () => {
    test("it takes no new room or game until it has space, and games go on", async (t) => {
      const { setFull, startNode } = await startFillableRedis(t, refusesSubscribe);
      const node = await startNode();
      const game = await startGame(t, node);
      const host = await connect(t, node);
      await setFull(true);
      for (const type of ["create", "match"]) assertError(await host.request({ type }), "server_full");
      assert.equal((await play(game, [0, 3, 1, 4, 2])).status, "finished");
      await game.x.request({ type: "new_game" });
      assertError(await game.o.request({ type: "new_game" }), "server_full");
      await setFull(false);
      assert.equal((await host.request({ type: "create" })).type, "joined");
      assert.doesNotMatch(node.logs, /store unavailable/);
    });

    test("a node starts, and a game goes on across nodes, then and afterwards", async (t) => {
      const { redis, setFull, startNode } = await startFillableRedis(t, refusesSubscribe);
      const { x, o: before, room } = await startGame(t, await startNode());
      await setFull(true);
      const late = await startNode();
      const o = await enter(t, late, { type: "resume", room, token: before.token });
      assert.deepEqual((await play({ x, o }, [0, 3, 1])).moves, [0, 3, 1]);
      if (refusesSubscribe) assert.match(late.logs, /maxmemory and refuses subscriptions/);

      await setFull(false);
      await until("both nodes subscribe", async () =>
        /\s2$/.test(await redis.cli("pubsub", "numsub", `ttt:1:0:${room}`)),
      );
      assert.equal((await play({ x, o }, [4, 2])).status, "finished");
      assert.doesNotMatch(late.logs, /store unavailable/);
    });

    test("rooms still expire, which is how it gets space again", async (t) => {
      const { redis, setFull, startNode } = await startFillableRedis(t, refusesSubscribe, ["--room-ttl-seconds", "2"]);
      const host = await enter(t, await startNode(), { type: "create" });
      await setFull(true);
      await host.request({ type: "leave" });
      await until("the room's key is gone", async () => !(await redis.cli("keys", "*")).includes(host.room));
    });
  });
}
