// The page's one state. Everything on screen is drawn from it.

/**
 * What the server sends; docs/protocol.md explains the fields.
 * @typedef {"X" | "O"} Mark
 * @typedef {{winner: Mark | null, reason: string, lines: number[][]}} Outcome
 * @typedef {{cell: number, result: "win" | "draw" | "loss", plies: number | null}} Option
 * @typedef {{board: (Mark | null)[], queue: number[], turn: Mark | null, vanished: number | null,
 *   outcome: Outcome | null}} Position
 * @typedef {{name: string | null, bot: string | null, connected: boolean, grace_ms: number | null,
 *   wins: number, wants_new_game: boolean}} Player
 * @typedef {Position & {room: string, you: Mark | "both" | "spectator", variant: string, game: number,
 *   status: string, moves: number[], legal: number[], next_to_vanish: number | null, draws: number,
 *   players: Record<Mark, Player | null>, clock: {X: number, O: number, running: Mark | null} | null}} Room
 * @typedef {{variant: string, moves: number[], positions: (Position & {options: Option[]})[]}} Review
 * @typedef {{type: string, room?: string, token?: string, [field: string]: unknown}} Request
 */

/**
 * Why this tab is here. It is kept in the tab's history, so it outlives a reload without any storage.
 * @typedef {object} Visit
 * @property {Request} [entry] enters the room, on this connection and each later one
 * @property {Request} [seek] the `match` to repeat until a stranger is found
 * @property {boolean} [invited] has not yet chosen to join or to watch
 * @property {boolean} [reopened] came by link to a room in which this browser has a seat
 * @property {boolean} [fromRoom] came to a review from its game
 */

/** What each navigation starts from. */
export const blank = {
  visit: /** @type {Visit} */ ({}),
  room: /** @type {Room | null} */ (null),
  receivedAt: 0,
  joined: false,
  pending: /** @type {number | null} */ (null),
  resigning: false,
  reviewing: false,
  review: /** @type {Review | null} */ (null),
  step: 0,
  problem: "",
  notice: "",
  news: /** @type {string[]} */ ([]),
};

export let state = { ...blank, offline: false, recent: /** @type {import("./storage.js").Seat[]} */ ([]) };
/** @typedef {typeof state} State */

/** @type {(state: State, before: State) => void} */
let observer;
let noticeTimer = 0;

/** @param {typeof observer} render */
export function observe(render) {
  observer = render;
}

/** @param {Partial<State>} changes */
export function update(changes) {
  const before = state;
  state = { ...state, ...changes };
  observer(state, before);
}

/** Says something for a few seconds. @param {string} notice */
export function notify(notice) {
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => update({ notice: "" }), 6000);
  update({ notice });
}
