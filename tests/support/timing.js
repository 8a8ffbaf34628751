// Waiting on a server's own clock.
import { enter } from "./client.js";
import { until } from "./wait.js";

/** Resolves when the flag falls in a game of its own: proof that `initial_ms` have passed for `server`. */
export async function flagFalls(t, server, initial_ms) {
  const both = await enter(t, server, { type: "create", opponent: "self", clock: { initial_ms } });
  for (const cell of [4, 0]) await both.request({ type: "move", cell });
  await both.stateWhere((state) => state.outcome?.reason === "timeout");
}

/** Asks for the state until it satisfies `wanted`, for changes that are not pushed. */
export function untilSynced(client, wanted) {
  return until(`sync gives a state where ${wanted}`, async () => {
    const reply = await client.request({ type: "sync" });
    return reply.type === "state" && wanted(reply) && reply;
  });
}
