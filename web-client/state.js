// The page's one state. Everything that is shown or announced is drawn from it.
import { NO_TABLE } from "./net/session.js";
import { loadSettings } from "./storage.js";

/**
 * @import {GameLink} from "./address.js"
 * @import {Analysed, Mark, PastGame, Request, Variant} from "./protocol.js"
 * @import {Seat} from "./seats.js"
 */

/**
 * Why this tab is here. It is kept in the tab's history entry, so it outlives a reload without any storage.
 * Which room the tab is in (`entry`) is separate from what it shows (`screen`, or a review's address).
 * @typedef {object} Visit
 * @property {Request} [entry] enters the room, on this connection and on each later one
 * @property {Request} [seek] the `match` to repeat until a stranger is found
 * @property {Request} [aside] enters the game against the computer that a seeker plays meanwhile
 * @property {"games" | "device"} [screen] shown in place of the room's game
 * @property {boolean} [invited] has not yet chosen to join or to watch
 * @property {boolean} [reopened] came by a link to a room in which this browser has a seat
 * @property {boolean} [stranger] the opponent came from a quick match
 * @property {boolean} [second] took the other seat of this browser's own room
 * @property {"room" | "games"} [from] the screen that opened this one
 * @property {Record<Mark, string>} [names] the players of the game under review
 */

/** What each screen starts from. */
export const FRESH = {
  visit: /** @type {Visit} */ ({}),
  /** Why the home screen is shown in place of what was asked for. */
  problem: "",
  /** An object, so that the same refusal twice is two notices. */
  notice: /** @type {{text: string} | null} */ (null),
  /** Why what this screen needs over HTTP has not come. */
  stalled: /** @type {"" | "unreachable" | "busy"} */ (""),

  /** A move that was sent and is not yet confirmed. */
  pending: /** @type {number | null} */ (null),
  /** A small square that one touch has chosen, and a second will play. */
  chosen: /** @type {number | null} */ (null),
  /** The square under the pointer or the keyboard's focus. */
  aimed: /** @type {number | null} */ (null),
  question: /** @type {"resign" | "restart" | null} */ (null),
  reaction: /** @type {{by: Mark, reaction: string, at: number} | null} */ (null),
  /** The variants in whose quick match someone is waiting, once the server has said. */
  sought: /** @type {Variant[] | null} */ (null),
  pastGames: /** @type {PastGame[] | null} */ (null),

  review: /** @type {GameLink | null} */ (null),
  /** The review's analysed positions, each under the moves that lead to it. */
  positions: /** @type {Record<string, Analysed>} */ ({}),
  /** How many of the game's moves are on the board. */
  step: 0,
  /** Moves tried from there, in place of the game's. */
  tried: /** @type {number[]} */ ([]),
  /** Whether the review is pointing at the move that comes next. */
  pointing: false,
};

export let state = {
  ...FRESH,
  table: NO_TABLE,
  /** Whether a seeker who is playing the computer has a place in the queue just now. */
  queued: false,
  settings: loadSettings(),
  seats: /** @type {Seat[]} */ ([]),
};

/** @typedef {typeof state} State */

const NOTICE_MS = 6000;

/** @type {((state: State, before: State) => void)[]} */
const observers = [];

/** @param {typeof observers} added */
export function observe(...added) {
  observers.push(...added);
}

/** @param {Partial<State>} changes */
export function update(changes) {
  const before = state;
  state = { ...state, ...changes };
  for (const observer of observers) observer(state, before);
}

/** Says something for a few seconds. @param {string} text */
export function notify(text) {
  const notice = { text };
  update({ notice });
  setTimeout(() => state.notice === notice && update({ notice: null }), NOTICE_MS);
}
