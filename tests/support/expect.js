// Assertions that many tests share.
import assert from "node:assert/strict";

/** Compares only the fields that `expected` names. */
export function assertFields(actual, expected) {
  const named = Object.keys(expected).map((name) => [name, actual[name]]);
  assert.deepEqual(Object.fromEntries(named), expected);
}

/** `reply` is an error with this `code`, a message for people, and `field` if one is given. */
export function assertError(reply, code, field) {
  assert.deepEqual([reply.type, reply.code], ["error", code], `wanted ${code}, got ${JSON.stringify(reply)}`);
  assert.match(reply.message, /\w/);
  if (field !== undefined) assert.equal(reply.field, field, JSON.stringify(reply));
}

export function assertBetween(value, least, most, what = "the value") {
  assert.ok(value >= least && value <= most, `${what} is ${value}, outside ${least} to ${most}`);
}

/** The part of a state that is the same for every reader of one version. */
export function stored({ id, you, active_at, expires_at, clock, players, ...rest }) {
  const seat = (player) => player && { ...player, connected: undefined, grace_ms: undefined };
  return { ...rest, players: { X: seat(players.X), O: seat(players.O) } };
}
