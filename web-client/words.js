// Every sentence that the page shows or announces. Each is whole here, and is never pieced together elsewhere.
import { boardOf, isMark, other } from "./protocol.js";

/**
 * @import {GamePoint, MovePoint, Point} from "./lesson.js"
 * @import {Offer, Stage} from "./offers.js"
 * @import {Mark, Option, Outcome, Position, TimeControl, Variant} from "./protocol.js"
 * @import {Summary} from "./seats.js"
 * @typedef {Record<Mark, string>} Names
 */

/** @type {Record<Variant, {title: string, pitch: string, rules: string[]}>} */
export const VARIANTS = {
  recursive: {
    title: "Recursive",
    pitch: "On a full board the oldest mark vanishes, so someone has to win.",
    rules: [
      "Three in a row wins.",
      "When the board fills up, the oldest mark vanishes and play goes on.",
      "Marks go in numbered order. A dotted one is next, and still counts.",
    ],
  },
  classic: {
    title: "Classic",
    pitch: "Three in a row wins, and a full board is a draw.",
    rules: ["Take turns to mark a square.", "Three in a row wins.", "A full board with no line is a draw."],
  },
  three_marks: {
    title: "Three marks",
    pitch: "You keep only three marks: a fourth clears your oldest.",
    rules: [
      "Three in a row wins, but you keep only three marks.",
      "Your fourth clears your oldest, which is dotted. It cannot be part of your line.",
      "After 100 moves the game is a draw.",
    ],
  },
  ultimate: {
    title: "Ultimate",
    pitch: "Nine boards in one, and each move picks the next board.",
    rules: [
      "Three in a row wins a small board. Three boards in a row win the game.",
      "The square you play sends your opponent to the matching board: top left square, top left board.",
      "If that board is won or full, they may play in any open one.",
    ],
  },
};

/** Sentences with nothing to fill in. */
export const SAY = {
  title: "Recursive Tic-Tac-Toe",
  connecting: "Connecting…",
  reconnecting: "Reconnecting…",
  offline: "You are offline. This page keeps trying.",
  unavailable: "The server cannot save games just now. This page keeps trying.",
  rate_limited: "There have been too many tries from your address. This page will try again shortly.",
  unreachable: "The server cannot be reached. This page keeps trying.",
  busy: "The server is busy. This page keeps trying.",
  notSent: "You are offline. Nothing was sent.",
  needCode: "Type a room code, or paste an invite link.",
  copied: "Copied.",
  selected: "The link is selected, ready for you to copy.",
  soundOnly: "This browser will not show notifications here, so you will get the sound alone.",

  full: "This room is full",
  mayWatch: "You can still watch.",
  ownInvite:
    "Is this your own invite? Joining would take your friend's seat. To play here, press “Continue on another " +
    "device” on the device that made the room.",
  ownRoom: "Is one of these seats yours? Press “Continue on another device” on the device that has it.",
  waitingForFriend: "Waiting for a friend",
  sendInvite: "This is your room. Send the invite.",
  shareText: "Play tic-tac-toe with me.",
  localLink:
    "This link will not work on another device. There, use an address that the server printed as “on your network”.",
  waitingForPlayer: "Waiting for a player",
  watching: "You are watching.",
  seeking: "Finding an opponent",
  meanwhile: "You can play the computer meanwhile, and keep your place in the queue.",
  queueLost: "Your place in the queue was lost with the connection. This page is taking another.",

  yourTurn: "Your turn",
  yourTurnElsewhere: "It is your turn in the room.",
  takeTurns: "Take turns on this device.",
  thinking: "Computer is thinking…",
  anyBoard: "Play in any open board.",
  clocksWait: "Each side's first move is free. The clocks start after that.",
  lowTime: "Your time is running low.",
  undone: "The last move was taken back.",
  restart: "Start again? This game will be dropped, and will count for nobody.",

  pastGames: "Past games",
  loading: "Loading…",
  noPastGames: "No game has been finished in this room yet.",
  device: "Take your seat with you",
  openThere: "Open this link on your other device. This one keeps working too.",
  seatSecret: "Keep this to yourself.",
  seatWarning: "Whoever has this link has your seat, and can move or resign for you. It is not the invite.",

  analysing: "Analysing…",
  unfinished: "The game had not ended.",
  tryingLine: "Trying another line",
  solvedLegend: "Each free square says where best play leads, counting both sides' moves. Play one to try it.",
  estimatedLegend: "Each number is the mover's chances, in percent, after playing there. Play one to try it.",
};

/** @type {Record<string, string>} */
const REFUSALS = {
  room_not_found: "There is no such room. The code may be wrong, or the room has expired.",
  room_deleted: "This room was closed by whoever runs the server.",
  room_full: "This room is full.",
  bad_token: "That seat is not yours.",
  server_full: "The server is full. Try again later.",
  rate_limited: "That was too soon. Try again in a moment.",
  unavailable: "The server cannot save games just now. Try again in a moment.",
  dropped: "The connection dropped before that was confirmed.",
  not_a_player: "You are only watching.",
  not_playing: "No game is in play.",
  not_your_turn: "Wait for your opponent's move.",
  cell_taken: "That square is taken.",
  wrong_board: "You must play in a highlighted board.",
  cannot_claim: "The win cannot be claimed yet.",
  cannot_undo: "There is no move to take back.",
  stale: "The game had moved on. Look again.",
};

/** @param {{code?: string, field?: string, message?: string}} error */
export const refusal = ({ code = "", field, message = code }) =>
  REFUSALS[field === "room" ? "room_not_found" : code] ?? message;

/** @param {string} why */
export const cannotShow = (why) => `That game cannot be shown: ${why}.`;

// Numbers and places

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** Such as "1:05", or "2:00:00". @param {number} ms */
export function clockFace(ms) {
  const seconds = Math.ceil(Math.max(0, ms) / 1000);
  const minutes = Math.floor(seconds / 60);
  const pad = (/** @type {number} */ part) => `${part % 60}`.padStart(2, "0");
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${pad(minutes)}`}:${pad(seconds)}`;
}

/** In the largest unit of which there is at least one, rounded down. @param {number} seconds */
function span(seconds) {
  const units = Object.entries({ day: 86_400, hour: 3600, minute: 60 });
  const [unit, length] = units.find(([, length]) => seconds >= length) ?? ["second", 1];
  return counted(Math.floor(seconds / length), unit);
}

/** @param {number} ms */
export const ago = (ms) => (ms < 60_000 ? "just now" : `${span(ms / 1000)} ago`);

const PLACES = ["top", "middle", "bottom"]
  .flatMap((row) => ["left", "centre", "right"].map((column) => `${row} ${column}`))
  .map((name) => name.replace("middle centre", "centre"));

/** @param {number} board */
export const boardName = (board) => `${PLACES[board]} board`;

/** @param {number} cell @param {{board: unknown[]}} position */
export const squareName = (cell, { board }) =>
  board.length > PLACES.length ? `${boardName(boardOf(cell))}, ${PLACES[cell % 9]}` : PLACES[cell];

/** @param {number} age 1 for the oldest mark */
export const ageName = (age) => (age === 1 ? "oldest" : `${age}${["nd", "rd"][age - 2] ?? "th"} oldest`);

/** @param {Option} option */
export function worth({ result, plies, score = 0 }) {
  if (!result) return percent(score);
  return result === "draw" ? "draws" : `${result === "win" ? "wins" : "loses"} in ${plies}`;
}

// Before a game

/** @param {TimeControl} clock */
export function clockTerms({ initial_ms, increment_ms, per_move }) {
  const time = initial_ms < 60_000 ? `${initial_ms / 1000} s` : clockFace(initial_ms);
  if (per_move) return `Each move must be made within ${time}.`;
  return increment_ms ? `Each side has ${time}, plus ${increment_ms / 1000} s a move.` : `Each side has ${time}.`;
}

/** @param {string | null} host @param {boolean} isHere */
export const hostIs = (host, isHere) => `${host ?? "Your host"} is ${isHere ? "waiting" : "away"}`;

/** @param {Mark} mark @param {Variant} variant */
export const joinAs = (mark, variant) => `Join as ${mark} in a game of ${VARIANTS[variant].title}.`;

/** @param {number} seconds @param {boolean} hasMoves */
export function keptFor(seconds, hasMoves) {
  const day = 86_400;
  const kept = `Take your time: this room is kept for ${span(seconds)} after anyone was last in it`;
  return hasMoves || seconds <= day ? `${kept}.` : `${kept}, or for 1 day until the first move.`;
}

/** @param {Variant} variant */
export const seekingIn = (variant) => `You are in the queue for ${VARIANTS[variant].title}.`;

/** @param {Variant} variant */
export const stillSeeking = (variant) =>
  `You are still in the queue for ${VARIANTS[variant].title}, and will be taken to that game when someone arrives.`;

/** @param {Variant} variant */
export const soughtElsewhere = (variant) => `Someone is waiting to play ${VARIANTS[variant].title}.`;

/** @param {Variant} variant */
export const switchTo = (variant) => `Play ${VARIANTS[variant].title} instead`;

/** @param {Summary} summary @param {string | null} opponent */
export function roomTitle({ you, stage }, opponent) {
  if (you === "both") return "Two at one screen";
  return stage === "waiting" ? "Your invite" : `Against ${opponent ?? other(you)}`;
}

/** @param {Summary} summary */
export function roomStage({ you, stage, ply }) {
  if (you === "both" && stage !== "finished") return turnOf(ply % 2 ? "O" : "X");
  const stages = { waiting: "Waiting", mine: SAY.yourTurn, theirs: "Their turn", offered: "Offer waiting" };
  return stage === "finished" ? "Finished" : stages[stage];
}

// In a game

/** @param {string} name */
export const turnOf = (name) => `${name}'s turn`;

/** @param {Mark} mark */
export const youAre = (mark) => `You are ${mark}.`;

/** @param {number} board */
export const playIn = (board) => `Play in the ${boardName(board)}.`;

/** @param {string} square */
export const tapAgain = (square) => `Tap again to play ${square}.`;

/** @param {number} game @param {number} draws */
export const tally = (game, draws) =>
  draws ? `Game ${game}, with ${counted(draws, "draw")} so far.` : `Game ${game}.`;

/** @param {number} count */
export const gamesListed = (count) => (count > 1 ? `There are ${count}, the latest first.` : "There is one so far.");

/** @param {number} game */
export const gameStarted = (game) => `Game ${game} has started.`;

/** @param {string} name @param {boolean} isHere */
export const presence = (name, isHere) => `${name} is ${isHere ? "here" : "away"}.`;

/** @param {string} name @param {boolean} mayClaim */
export const absence = (name, mayClaim) =>
  mayClaim ? `${name} is still away. You can claim the win now.` : `${name} is away.`;

/** @param {number} ms */
export const claimIn = (ms) => `You can claim the game in ${clockFace(ms)}.`;

/** @param {string} name */
export const strangerLeft = (name) => `${name} has left.`;

/** @param {string} mark */
export const resignAs = (mark) => `Give up this game as ${mark}?`;

/** @type {Record<string, string>} */
export const REACTIONS = { hello: "Hello!", nice: "Nice!", oops: "Oops!", good_game: "Good game!" };

/** @param {string} name @param {string} reaction */
export const reacted = (name, reaction) => `${name} says “${reaction}”`;

/** @param {Position} position after the move @param {number} cell @param {Mark} mark @param {string} name */
export function played(position, cell, mark, name) {
  const sentences = [`${name} played ${squareName(cell, position)}.`];
  const { vanished, boards } = position;
  const board = boardOf(cell);
  if (vanished !== null) sentences.push(`The mark at ${squareName(vanished, position)} vanished.`);
  if (boards?.[board]) sentences.push(`The ${boardName(board)} is ${boards[board] === mark ? "won" : "full"}.`);
  return sentences.join(" ");
}

/** @param {Position} position @param {number} cell */
export const vanishesNext = (position, cell) =>
  `The ${position.board[cell]} at ${squareName(cell, position)} vanishes next.`;

/** @param {Outcome} outcome @param {Names} names @param {string} [you] */
export function verdict({ winner }, names, you) {
  if (!winner) return "A draw";
  if (!isMark(you)) return `${names[winner]} wins`;
  return you === winner ? "You win!" : "You lose";
}

/** @param {Outcome} outcome @param {Names} names @param {Variant} variant */
export function ending({ winner, reason, lines }, names, variant) {
  const isUltimate = variant === "ultimate";
  if (reason === "move_limit") return "The game is drawn, because 100 moves made no line.";
  if (!winner) return `The game is drawn, because ${isUltimate ? "every board is closed" : "the board is full"}.`;
  const [won, lost] = [names[winner], names[other(winner)]];
  if (lines.length > 1) return `${won} wins with ${lines.length} lines at once.`;
  const sentences = {
    line: isUltimate ? `${won} wins with three boards in a row.` : `${won} wins with three in a row.`,
    repetition: `${won} wins by repetition: a position came back, and a deadlock goes to O.`,
    resignation: `${won} wins because ${lost} resigned.`,
    timeout: `${won} wins because ${lost} ran out of time.`,
    abandonment: `${won} wins because ${lost} abandoned the game.`,
  };
  return sentences[/** @type {keyof sentences} */ (reason)] ?? `${won} wins.`;
}

/** @param {Offer} offer @param {Names} names @param {string} you @param {boolean} isMidGame */
export function offerNews({ kind, by, stage }, names, you, isMidGame) {
  const [owner, asked] = [names[by], names[other(by)]];
  const thing = kind === "undo" ? "to take back a move" : "for a new game";
  const stake = kind === "new_game" && isMidGame ? " This one would count for nobody." : "";
  const whose = by === you ? "Your" : `${owner}'s`;
  /** @type {Record<Stage, string>} */
  const sentences = {
    open: `${by === you ? "You" : owner} asked ${thing}.${stake}`,
    granted: `${whose} move was taken back.`,
    refused: by === you ? `${asked} declined your request ${thing}.` : `${owner} withdrew the request ${thing}.`,
    refusedHere: by === you ? `You withdrew your request ${thing}.` : `You declined ${owner}'s request ${thing}.`,
    moved: `${whose} request ${thing} lapsed, because a move was made.`,
    ended: `${whose} request ${thing} lapsed, because the game ended.`,
    dropped: `${whose} request ${thing} lapsed, because ${by === you ? "your connection dropped" : "they left"}.`,
  };
  // A spectator cannot tell which of the two called it off.
  return stage === "refused" && !isMark(you) ? `${whose} request ${thing} is off.` : sentences[stage];
}

// In a review

/** @param {number} move @param {number} moves */
export const moveOf = (move, moves) => `Move ${move} of ${moves}`;

/** @param {string} name */
export const toMove = (name) => `${name} to move.`;

/** @param {string} name @param {string} square */
export const aboutToPlay = (name, square) => `${name} is about to play ${square}.`;

/** @param {string} name @param {number} share */
export const chancesOf = (name, share) => `${name} ${percent(share)}`;

/** @param {GamePoint} point @param {Names} names */
function gamePoint({ kind, side }, names) {
  return {
    clean: "No move threw this game.",
    notBehind: `${names[side]} was not losing on the board, so no move cost the game.`,
    openingWon: `${names[side]}'s opening already won, with best play.`,
    bestDefence: `${names[side]} held out for as long as was possible.`,
  }[kind];
}

/** @param {MovePoint} point @param {Names} names @param {Position} position */
function movePoint({ kind, choice: { index, by, chosen, best, before, after } }, names, position) {
  const [move, name] = [index + 1, names[by]];
  const [was, better] = [squareName(chosen.cell, position), squareName(best.cell, position)];
  const contrast = `${name} played ${was}, which ${worth(chosen)}, when ${better} ${worth(best)}.`;
  const fall = `${name} played ${was}, and fell from ${percent(before)} to ${percent(after)}.`;
  const advice = best === chosen ? "" : ` The best was ${better}.`;
  return {
    threw: `Move ${move} threw the game: ${contrast}`,
    slipped: `Move ${move} let a win slip: ${contrast}`,
    missedBlock: `Move ${move} missed the block: ${contrast}`,
    hastened: `Move ${move} shortened the defence most: ${contrast}`,
    swing: `Move ${move} was the largest swing: ${fall}${advice}`,
    costliest: `Move ${move} cost ${name} most: ${fall}${advice}`,
  }[kind];
}

/** @param {Point} point @param {Names} names @param {Position} position any of the game's */
export const lessonPoint = (point, names, position) =>
  "choice" in point ? movePoint(point, names, position) : gamePoint(point, names);
