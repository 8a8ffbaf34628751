// Fetches over HTTP whatever the screen needs, for as long as it needs it.
import { amendSeat, listed, loadSeats, resummarise } from "../seats.js";
import { FRESH, state, update } from "../state.js";
import { cannotShow, refusal } from "../words.js";

/**
 * @import {GameLink} from "../address.js"
 * @import {Analysed, Variant} from "../protocol.js"
 * @import {State} from "../state.js"
 * @typedef {(signal: AbortSignal) => Promise<void>} Task
 */

const PATIENCE_MS = 10_000;
const RETRY_MS = 2000;
const SEEKERS_EVERY_MS = 3000;
const SEATS_EVERY_MS = 20_000;
/** Ultimate's positions each take a search, so they are asked for a few at a time, and progress can be shown. */
const SEARCHES_A_REQUEST = 8;

/** @param {number} ms @param {AbortSignal} signal */
async function pause(ms, signal) {
  await new Promise((resolve) => setTimeout(resolve, ms));
  signal.throwIfAborted();
}

/** One try, which gives null if no answer comes. @param {string} path @param {AbortSignal} signal */
async function tryToGet(path, signal) {
  const attempt = new AbortController();
  const timer = setTimeout(() => attempt.abort(), PATIENCE_MS);
  signal.addEventListener("abort", () => attempt.abort(), { signal: attempt.signal });
  const answer = await fetch(`api/${path}`, { signal: attempt.signal })
    .then((response) => response.json())
    .catch(() => null);
  clearTimeout(timer);
  attempt.abort();
  signal.throwIfAborted();
  return answer;
}

/** Tries until the server gives an answer that waiting would not change.
 * @param {string} path @param {AbortSignal} signal */
async function get(path, signal) {
  for (;;) {
    const answer = await tryToGet(path, signal);
    const isBusy = answer?.code === "rate_limited" || answer?.code === "unavailable";
    update({ stalled: isBusy ? "busy" : answer ? "" : "unreachable" });
    if (answer && !isBusy) return answer;
    await pause(answer?.retry_after_ms ?? RETRY_MS, signal);
  }
}

/** Fills in every position on the way to `moves`.
 * @param {Variant} variant @param {number[]} moves @param {AbortSignal} signal */
async function analyse(variant, moves, signal) {
  const reach = variant === "ultimate" ? SEARCHES_A_REQUEST - 1 : moves.length;
  for (let from = 0; from <= moves.length; from++) {
    if (state.positions[`${moves.slice(0, from)}`]) continue;
    const part = moves.slice(0, from + reach);
    const answer = await get(`analysis?variant=${encodeURIComponent(variant)}&moves=${part}&from=${from}`, signal);
    if (!answer.positions) return update({ ...FRESH, problem: cannotShow(answer.message) });
    /** @type {Analysed[]} */
    const found = answer.positions;
    const first = part.length + 1 - found.length;
    const named = found.map((position, index) => [`${part.slice(0, first + index)}`, position]);
    update({ positions: { ...state.positions, ...Object.fromEntries(named) } });
  }
}

/** @param {GameLink} game @param {number[]} line @returns {Task} */
const analyseReview = (game, line) => async (signal) => {
  if (line.length > 0) await analyse(game.variant, line, signal);
  if (!signal.aborted) await analyse(game.variant, game.moves, signal);
};

/** @param {string} room @returns {Task} */
const loadPastGames = (room) => async (signal) => {
  const answer = await get(`rooms/${room}/games`, signal);
  update(answer.games ? { pastGames: answer.games } : { problem: refusal(answer) });
};

/** @type {Task} */
async function watchSeekers(signal) {
  for (;;) {
    /** @type {{variant: Variant, seeking: boolean}[] | undefined} */
    const variants = (await tryToGet("variants", signal))?.variants;
    update({ sought: variants?.filter(({ seeking }) => seeking).map(({ variant }) => variant) ?? null });
    await pause(SEEKERS_EVERY_MS, signal);
  }
}

/** Friends move while this browser is elsewhere, so the list of rooms asks how each stands. @type {Task} */
async function watchSeats(signal) {
  for (;;) {
    for (const { room, token, summary, missing } of listed(loadSeats())) {
      if (missing || !summary || document.hidden) continue;
      const answer = await tryToGet(`rooms/${room}`, signal);
      if (answer?.type === "state") amendSeat(token, { summary: resummarise(answer, summary) });
      else if (answer?.code === "room_not_found") amendSeat(token, { missing: true });
      update({ seats: loadSeats() });
    }
    await pause(SEATS_EVERY_MS, signal);
  }
}

/** The task that the state calls for, after what must stay the same for it to run on.
 * @param {State} state @returns {[string, Task?]} */
function need({ review, step, tried, visit, table: { room } }) {
  if (review) {
    const line = tried.length > 0 ? [...review.moves.slice(0, step), ...tried] : [];
    return [`review ${line}`, analyseReview(review, line)];
  }
  if (visit.screen === "games") return room ? [`games ${room.game} ${room.status}`, loadPastGames(room.room)] : [""];
  if (visit.seek && !visit.aside) return ["seekers", watchSeekers];
  return visit.entry ? [""] : ["seats", watchSeats];
}

let running = { key: "", stop: new AbortController() };

/** @param {State} state @param {State} before */
export function lookUp(state, before) {
  const [key, task] = need(state);
  if (key === running.key && state.review === before.review) return;
  running.stop.abort();
  running = { key, stop: new AbortController() };
  task?.(running.stop.signal).catch((error) => {
    if (error.name !== "AbortError") throw error;
  });
}
