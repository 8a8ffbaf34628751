// What an operator does to a server, for the tests in this folder.
import assert from "node:assert/strict";
import { connect, play, startGame } from "../support/client.js";
import { startProgram } from "../support/program.js";

export const LOOPBACK = ["--host", "127.0.0.1"];
export const ANY_PORT = [...LOOPBACK, "--port", "0"];

export const variableOf = (name) => `TTT_${name.toUpperCase().replaceAll("-", "_")}`;

/** Like `startServer`, for tests that choose the whole command line themselves. */
export async function launch(t, command, options) {
  const program = startProgram(t, command, options);
  const [, url, port] = await program.printed(/^listening on (http:\/\/127\.0\.0\.1:(\d+))\n/);
  return Object.assign(program, { url, port: Number(port), wsUrl: `ws://127.0.0.1:${port}/ws` });
}

export async function assertServesAGame(t, server) {
  assert.match(await (await fetch(`${server.url}/`)).text(), /<!doctype html>/i);
  const { outcome } = await play(await startGame(t, server), [0, 3, 1, 4, 2]);
  assert.deepEqual(outcome, { winner: "X", reason: "line", lines: [[0, 1, 2]] });
}

/** The HTTP status of a WebSocket handshake: 101 if it opens, and then it stays open. */
export async function handshake(t, server, options) {
  try {
    await connect(t, server, options);
    return 101;
  } catch (error) {
    const refusal = /Unexpected server response: (\d+)/.exec(error.message);
    if (!refusal) throw error;
    return Number(refusal[1]);
  }
}

/** The server's metrics, by name and labels as written: `ttt_errors_total{code="stale"}`. */
export async function scrape(server) {
  const text = await (await fetch(`${server.url}/metrics`)).text();
  return new Map([...text.matchAll(/^([^#\n].*) (\S+)$/gm)].map(([, series, value]) => [series, Number(value)]));
}
