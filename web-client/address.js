// Reads the page's addresses as people paste them, and writes them. All are relative, so a sub-path works.
import { isMark } from "./protocol.js";

/**
 * @import {Outcome, Variant} from "./protocol.js"
 * @typedef {{variant: Variant, moves: number[], outcome: Outcome | null}} GameLink
 */

/** The ends that a list of moves cannot show by itself. */
const ENDS_OFF_THE_BOARD = ["resignation", "timeout", "abandonment"];
const LONGEST_CODE = 32;

/** Folds full-width characters, and drops invisible ones. @param {string} text */
const plain = (text) => text.normalize("NFKC").replace(/\p{Default_Ignorable_Code_Point}/gu, "");

/** The code in a pasted link or in typed text, spelt as the server spells it. @param {string} text */
export function roomCode(text) {
  const folded = plain(text).toUpperCase();
  const words = /[?&]ROOM=([\w-]*)/.exec(folded)?.[1] ?? folded;
  const compact = (/** @type {string} */ part) => part.replace(/[^\p{L}\p{N}]/gu, "");
  const candidates = words.replace(/\b(ROOM|CODE)\b/g, "").match(/\b\w{8}\b|\b\w{4}[\s\p{Pd}]\w{4}\b/gu) ?? [];
  const likeliest = candidates.find((candidate) => /\d/.test(candidate)) ?? candidates.at(-1) ?? words;
  const code = compact(compact(words).length === 8 ? words : likeliest);
  return code.replace(/O/g, "0").replace(/[IL]/g, "1").slice(0, LONGEST_CODE);
}

/** The token in a seat link. @param {string} text */
export const seatToken = (text) => /#seat=([\w-]+)/.exec(plain(text))?.[1];

/** @param {URLSearchParams} query @returns {GameLink} */
function readGame(query) {
  // A sentence's full stop or bracket often gets into a link that is copied from a chat.
  const value = (/** @type {string} */ name) => plain(query.get(name) ?? "").replace(/^\s+|\W+$/g, "");
  const [reason, winner] = [value("end").toLowerCase(), value("winner").toUpperCase()];
  const moves = value("moves").match(/[^\s,]+/g) ?? [];
  return {
    variant: /** @type {Variant} */ (value("variant").toLowerCase() || "recursive"),
    moves: moves.map(Number),
    outcome: ENDS_OFF_THE_BOARD.includes(reason) && isMark(winner) ? { reason, winner, lines: [] } : null,
  };
}

export function readAddress() {
  const query = new URLSearchParams(location.search);
  const room = roomCode(query.get("room") ?? "");
  return {
    room,
    token: seatToken(location.hash),
    watching: query.has("watch"),
    review: !room && query.has("moves") ? readGame(query) : null,
  };
}

/** @param {string} room */
export const roomQuery = (room) => `?room=${encodeURIComponent(room)}`;

/** @param {GameLink} game */
export function gameQuery({ variant, moves, outcome }) {
  const isTold = outcome && ENDS_OFF_THE_BOARD.includes(outcome.reason);
  return `?variant=${variant}&moves=${moves}${isTold ? `&end=${outcome.reason}&winner=${outcome.winner}` : ""}`;
}

/** @param {string} query */
export const absolute = (query) => new URL(query, location.href).href;

/** Whether links to this page work only on this machine. */
export const isLoopback = () => /(^|\.)localhost$|^(127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(location.hostname);
