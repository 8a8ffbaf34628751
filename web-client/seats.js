// The seats that this browser holds, with enough about each room to list it on the home screen.
import { isMark, opponentIn, other } from "./protocol.js";
import { load, save } from "./storage.js";

/** @import {Room, Variant} from "./protocol.js" */

/**
 * @typedef {object} Summary
 * @property {Variant} variant
 * @property {Room["you"]} you
 * @property {number} game
 * @property {number} ply
 * @property {"waiting" | "mine" | "theirs" | "offered" | "finished"} stage
 * @property {{name: string | null, bot: string | null} | null} opponent
 * @property {number[]} score this seat's wins first, or X's on a shared device
 * @property {number} at when this browser first saw the game as it stands
 *
 * @typedef {object} Seat
 * @property {string} room
 * @property {string} token
 * @property {Summary} [summary]
 * @property {boolean} [missing] the server last said that there is no such room
 * @property {boolean} [stranger] as in a visit
 * @property {boolean} [second] as in a visit
 * @property {string} [heard] the latest reaction that has been shown
 * @property {import("./offers.js").Wish} [wish] the offer that this seat left waiting for an answer
 */

const MAX_SEATS = 50;
const FEWEST_LISTED = 5;
const MOST_LISTED = 10;

/** The most recently used comes first. @returns {Seat[]} */
export function loadSeats() {
  const stored = load("seats");
  return Array.isArray(stored) ? stored.filter((seat) => typeof seat?.room === "string" && seat.token) : [];
}

/** @param {string} [token] */
export const seatWith = (token) => loadSeats().find((seat) => seat.token === token);

/** Where this browser has both seats, a link opens the one that it took first. @param {string} [room] */
export function seatIn(room) {
  const seats = loadSeats().filter((seat) => seat.room === room);
  return seats.find((seat) => !seat.second) ?? seats[0];
}

/** @param {string} [token] */
const seatsBut = (token) => loadSeats().filter((seat) => seat.token !== token);

/** @param {Seat} seat */
export const remember = (seat) => save("seats", [seat, ...seatsBut(seat.token)].slice(0, MAX_SEATS));

/** @param {string} [token] */
export const forget = (token) => save("seats", seatsBut(token));

/** Changes a seat and keeps its place in the order. @param {string | undefined} token @param {Partial<Seat>} changes */
export function amendSeat(token, changes) {
  const amended = loadSeats().map((seat) => (seat.token === token ? { ...seat, ...changes } : seat));
  save("seats", amended);
}

/** @param {Room} room @returns {Summary["stage"]} */
function stageOf(room) {
  const opponent = opponentIn(room);
  if (opponent?.wants_new_game || opponent?.wants_undo) return "offered";
  if (room.status !== "playing") return room.status;
  return room.turn === room.you ? "mine" : "theirs";
}

/** @param {Room} room @param {Summary} [earlier] @returns {Summary} */
export function summarise(room, earlier) {
  const { variant, you, game, players } = room;
  const opponent = opponentIn(room);
  const first = isMark(you) ? you : "X";
  const [ply, stage] = [room.moves.length, stageOf(room)];
  const unchanged = earlier?.game === game && earlier.ply === ply && earlier.stage === stage;
  return {
    variant,
    you,
    game,
    ply,
    stage,
    opponent: opponent && { name: opponent.name, bot: opponent.bot },
    score: [first, other(first)].map((mark) => players[mark]?.wins ?? 0),
    at: unchanged ? earlier.at : Date.now(),
  };
}

/** Brings a summary up to date from a spectator's state. Marks swap with each game.
 * @param {Room} room @param {Summary} earlier */
export function resummarise(room, earlier) {
  const swapped = isMark(earlier.you) && (room.game - earlier.game) % 2 !== 0;
  return summarise({ ...room, you: swapped ? other(earlier.you) : earlier.you }, earlier);
}

/** The seats for the home screen: unfinished games, then finished ones, then rooms that were not found.
 * @param {Seat[]} seats */
export function listed(seats) {
  const rank = (/** @type {Seat} */ seat) => (seat.missing ? 2 : seat.summary?.stage === "finished" ? 1 : 0);
  return [...seats]
    .sort((a, b) => rank(a) - rank(b))
    .filter((seat, index) => index < (rank(seat) === 0 ? MOST_LISTED : FEWEST_LISTED));
}
