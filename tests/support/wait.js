import { setTimeout as delay } from "node:timers/promises";

/** Far longer than anything should take: it turns a hang into a failure and measures nothing. */
export const PATIENCE_MS = 20_000;

/** Polls until `check` gives something truthy, for conditions that have no event to wait on. */
export async function until(what, check, patienceMs = PATIENCE_MS) {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    const result = await check();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${what}`);
    await delay(20);
  }
}
