// People with no part in a load, whose moves are timed.
import { setTimeout as delay } from "node:timers/promises";
import { timed } from "../figures.js";
import { Player } from "./player.js";

export const STRANGER_ADDRESS = "127.0.0.2";
const MOVE_INTERVAL_MS = 40;

/**
 * The times that `measure` gives over `seconds`. It gives nothing for a try that does not count.
 * @param {number} seconds @param {number} intervalMs @param {() => Promise<number | undefined>} measure
 */
export async function sample(seconds, intervalMs, measure) {
  const times = [];
  const end = performance.now() + seconds * 1000;
  for (; performance.now() < end; await delay(intervalMs)) {
    const time = await measure();
    if (time !== undefined) times.push(time);
  }
  if (times.length === 0) throw new Error("nothing could be measured");
  return times;
}

/** @param {number} port */
export async function seatStrangers(port) {
  const host = await (await Player.connect(port, STRANGER_ADDRESS)).enter({ type: "create" });
  return [host, await (await Player.connect(port, STRANGER_ADDRESS)).enter({ type: "join", room: host.seat.room })];
}

/** Times each move by one of `players`, who ask for another game when one ends. @param {Player[]} players @param {number} seconds */
export function timeMoves(players, seconds) {
  return sample(seconds, MOVE_INTERVAL_MS, async () => {
    for (const player of players) {
      const { status, turn, you } = player.state;
      if (status === "finished") await player.insist({ type: "new_game" });
      if (status === "playing" && turn === you) return timed(() => player.insist(player.nextRequest()));
    }
    return undefined;
  });
}
