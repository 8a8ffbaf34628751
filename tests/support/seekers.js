import assert from "node:assert/strict";
import { connect } from "./client.js";
import { times } from "./requests.js";

/** Sends `count` seekers at once, spread over `servers`, and checks that each gets one opponent. */
export async function assertCrowdIsPaired(t, servers, count) {
  const seekers = await Promise.all(times(count, (index) => connect(t, servers[index % servers.length])));
  const replies = await Promise.all(seekers.map((seeker) => seeker.request({ type: "match" })));
  assert.deepEqual(
    replies.filter((reply) => reply.type !== "joined"),
    [],
  );
  const states = await Promise.all(seekers.map((seeker) => seeker.stateWhere((state) => state.status === "playing")));
  assert.equal(new Set(states.map(({ room }) => room)).size, count / 2);
  assert.equal(new Set(states.map(({ room, you }) => room + you)).size, count);
}
