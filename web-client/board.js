// Draws a position. The server says what is legal, what vanishes and what won.
import { find, setAttributes, setText, stamp } from "./dom.js";
import { SQUARES, worth } from "./words.js";

/**
 * @typedef {import("./state.js").Position & {variant: string, last?: number, doomed?: number | null,
 *   pending?: number | null, blunder?: number | null, playable?: number[], options?: import("./state.js").Option[]
 * }} BoardView
 */

const AGES = ["oldest", ...["2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th"].map((nth) => `${nth} oldest`)];
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {BoardView} */
const NO_GAME = { variant: "", board: [], queue: [], turn: null, vanished: null, outcome: null };

const squares = SQUARES.map((_, cell) => {
  const square = document.createElement("button");
  setAttributes(square, { type: "button", "data-cell": cell });
  square.append(stamp("#glyph"), document.createElement("small"));
  return square;
});
find("#board").prepend(...squares);

/** @param {number} cell */
const place = (cell) => [cell % 3, Math.floor(cell / 3)];

/** A path through a line's squares and a little beyond. @param {number[]} line */
function strike([first, middle, last]) {
  const beyond = (/** @type {number} */ end) => place(end).map((at, axis) => at + (at - place(middle)[axis]) * 0.375);
  return `M${beyond(first)} ${beyond(last)}`;
}

/** Moves the focus by an arrow key, and says whether it was one. @param {number} cell @param {string} key */
export function moveFocus(cell, key) {
  if (!ARROWS[key]) return false;
  const [column, row] = place(cell).map((at, axis) => Math.max(0, Math.min(at + ARROWS[key][axis], 2)));
  squares[row * 3 + column].focus();
  return true;
}

/** @param {BoardView} view @param {number} cell */
function drawSquare(view, cell) {
  const mark = view.board[cell];
  const pending = view.pending === cell && view.turn;
  const age = view.variant === "recursive" && !view.outcome ? view.queue.indexOf(cell) + 1 : 0;
  const option = view.options?.find((option) => option.cell === cell);
  const is = {
    last: view.last === cell,
    doomed: view.doomed === cell,
    blunder: view.blunder === cell,
    won: Boolean(view.outcome?.lines.flat().includes(cell)),
  };

  let label = "";
  if (is.doomed) label = "vanishes next";
  else if (option) label = worth(option);
  else if (view.vanished === cell && !pending) label = "vanished";
  const name = [
    SQUARES[cell],
    mark ?? (pending ? `${pending} pending` : "empty"),
    label || AGES[age - 1],
    is.last && "last move",
    is.won && "winning line",
    is.blunder && "threw the game",
  ];

  const square = squares[cell];
  setText(find("small", square), label);
  for (const [quality, present] of Object.entries(is)) square.classList.toggle(quality, present);
  setAttributes(square, {
    "aria-label": name.filter(Boolean).join(", "),
    "aria-disabled": !view.playable?.includes(cell),
    "data-mark": mark ?? "",
    "data-pending": pending,
    "data-age": age || null,
    "data-worth": option?.result,
  });
}

export function drawBoard(view = NO_GAME) {
  for (const cell of squares.keys()) drawSquare(view, cell);
  setAttributes(find("#lines path"), { d: view.outcome?.lines.map(strike).join("") });
  setAttributes(find("#board"), { "data-winner": view.outcome?.winner });
}
