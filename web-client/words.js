// The game in plain words. Sentences name marks, so a player's name can never garble one.

/** @import {Mark, Option, Outcome, Position, Room} from "./state.js" */

export const SQUARES = ["top", "middle", "bottom"]
  .flatMap((row) => ["left", "centre", "right"].map((column) => `${row} ${column}`))
  .map((name) => name.replace("middle centre", "centre"));

/** @type {Record<string, string>} */
const REFUSALS = {
  room_not_found: "There is no such room. The code may be wrong, or the room has expired.",
  room_full: "This room is full.",
  bad_token: "That seat is not yours.",
  server_full: "The server is full. Try again later.",
  rate_limited: "Too many tries. One moment…",
  unavailable: "The server cannot save games just now. Try again in a moment.",
  dropped: "The connection dropped before that was confirmed.",
  not_a_player: "You are only watching.",
  not_playing: "No game is in play.",
  not_your_turn: "Wait for your opponent's move.",
  cell_taken: "That square is taken.",
  stale: "The game had moved on. Look again.",
};

/** @param {{code?: string, message?: string}} error */
export const explain = ({ code = "", message = code }) => REFUSALS[code] ?? message;

/** @param {string | null} mark @returns {Mark} */
export const other = (mark) => (mark === "X" ? "O" : "X");

/** Neither a spectator nor both players at once. @param {string} you @returns {you is Mark} */
export const isMark = (you) => you === "X" || you === "O";

/** @param {Room} room */
export const isMyTurn = ({ turn, you }) => turn !== null && (you === turn || you === "both");

/** The mark that has asked for a new game, if either has. @param {Room} room */
export const wisherIn = ({ players }) => (players.X?.wants_new_game ? "X" : players.O?.wants_new_game && "O");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} ms */
export function minutes(ms) {
  const seconds = Math.ceil(Math.max(0, ms) / 1000);
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
}

/** @param {Option} option */
export const worth = ({ result, plies }) =>
  result === "draw" ? "draws" : `${result === "win" ? "wins" : "loses"} in ${plies}`;

/** @param {Outcome} outcome */
export function result({ winner, reason, lines }, you = "") {
  if (!winner) return { headline: "A draw", detail: "The board is full, with no line." };
  const loser = other(winner);
  const how = {
    line: lines.length > 1 ? `with ${lines.length} lines at once` : "with three in a row",
    repetition: "by repetition: a position came back, and a deadlock goes to O",
    resignation: `because ${loser} resigned`,
    timeout: `because ${loser} ran out of time`,
    abandonment: `because ${loser} abandoned the game`,
  }[reason];
  if (!isMark(you)) return { headline: `${winner} wins`, detail: `${how ?? reason}.` };
  return { headline: you === winner ? "You win!" : "You lose", detail: `${winner} wins ${how ?? reason}.` };
}

/** @param {Position} position after the move @param {number} cell */
export function played({ board, vanished }, cell) {
  const vanish = vanished === null ? "" : ` The mark at ${SQUARES[vanished]} vanished.`;
  return `${board[cell]} played ${SQUARES[cell]}.${vanish}`;
}

/** What a screen reader should hear, beside the status. @param {Room} before @param {Room} room */
export function news(before, room) {
  const { game, moves, players, next_to_vanish: next } = room;
  if (game !== before.game) return [`Game ${game} has started.`];
  const lines = [];
  if (moves.length > before.moves.length) {
    lines.push(played(room, moves[moves.length - 1]));
    if (next !== null) lines.push(`The ${room.board[next]} at ${SQUARES[next]} vanishes next.`);
  }
  for (const mark of /** @type {Mark[]} */ (["X", "O"])) {
    const [was, is] = [before.players[mark], players[mark]];
    if (!is || mark === room.you) continue;
    if (is.connected !== was?.connected) lines.push(`${mark} is ${is.connected ? "here" : "away"}.`);
    if (is.wants_new_game && !was?.wants_new_game) lines.push(`New game offered by ${mark}.`);
  }
  return lines;
}

/** How the list of recent rooms describes a seat. @param {Room} room */
export function seatLabel({ you, players }) {
  if (!isMark(you)) return "Two at one screen";
  const rival = players[other(you)];
  if (!rival) return "Waiting for a friend";
  return `${you} against ${rival.bot ? "the computer" : (rival.name ?? other(you))}`;
}
