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

const squares = SQUARES.map((_, cell) => {
  const square = document.createElement("button");
  setAttributes(square, { type: "button", "data-cell": cell, "data-mark": "" });
  square.append(stamp("#glyph"), document.createElement("small"));
  return square;
});
find("#board").prepend(...squares);

/** @param {number} cell */
const place = (cell) => [cell % 3, Math.floor(cell / 3)];

/** Moves the focus by an arrow key, and says whether it was one. @param {number} cell @param {string} key */
export function moveFocus(cell, key) {
  if (!ARROWS[key]) return false;
  const [column, row] = place(cell).map((at, axis) => Math.max(0, Math.min(at + ARROWS[key][axis], 2)));
  squares[row * 3 + column].focus();
  return true;
}

/** @param {BoardView} view */
export function drawBoard(view) {
  const lines = view.outcome?.lines ?? [];
  const strokes = lines.map((line) => `M${place(line[0])} ${place(line[2])}`);
  setAttributes(find("#lines path"), { d: strokes.join("") || false });
  setAttributes(find("#board"), { "data-turn": view.turn ?? false, "data-winner": view.outcome?.winner ?? false });

  squares.forEach((square, cell) => {
    const mark = view.board[cell];
    const age = view.variant === "recursive" && !view.outcome ? view.queue.indexOf(cell) + 1 : 0;
    const option = view.options?.find((option) => option.cell === cell);
    const won = lines.flat().includes(cell);
    const [last, doomed, pending, blunder] = [view.last, view.doomed, view.pending, view.blunder].map(
      (at) => at === cell,
    );
    const label = doomed ? "vanishes next" : option ? worth(option) : view.vanished === cell && !pending && "vanished";
    const facts = [
      mark ?? (pending ? `${view.turn} pending` : "empty"),
      label || AGES[age - 1],
      last && "last move",
      won && "winning line",
      blunder && "threw the game",
    ];
    setText(square.children[1], label || "");
    setAttributes(square, {
      "aria-label": [SQUARES[cell], ...facts].filter(Boolean).join(", "),
      "aria-disabled": !view.playable?.includes(cell),
      "data-mark": mark ?? "",
      "data-pending": pending && (view.turn ?? false),
      "data-age": age || false,
      "data-worth": option?.result ?? false,
      class: Object.entries({ last, doomed, won, blunder })
        .flatMap(([name, on]) => (on ? name : []))
        .join(" "),
    });
  });
}
