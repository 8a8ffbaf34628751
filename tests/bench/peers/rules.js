// The recursive game for both peers, over a plain array or a Colyseus one.
export const EMPTY = 0;
export const CELLS = 9;
const REPETITION_PLY = 26;
const LINES = [
  [0, 1, 2],
  [3, 4, 5],
  [6, 7, 8],
  [0, 3, 6],
  [1, 4, 7],
  [2, 5, 8],
  [0, 4, 8],
  [2, 4, 6],
];
const O = 2;

export const isFree = (game, cell) => Number.isInteger(cell) && game.board[cell] === EMPTY;

/** Marks `cell` for the side to move, in place. X is 1 and O is 2; `winner` is 0 until the end. */
export function play(game, cell) {
  const mark = 1 + (game.moves.length % 2);
  game.board[cell] = mark;
  game.moves.push(cell);
  if (LINES.some((line) => line.every((at) => game.board[at] === mark))) {
    game.winner = mark;
    return;
  }
  if (game.moves.length >= CELLS) game.board[game.moves[game.moves.length - CELLS]] = EMPTY;
  if (game.moves.length === REPETITION_PLY) game.winner = O;
}

export const newGame = (number) => ({ number, board: Array(CELLS).fill(EMPTY), moves: [], winner: 0, wishes: 0 });

/** Records a seat's wish for a rematch, and says whether both now wish it. */
export function wish(game, seat) {
  game.wishes |= 1 << seat;
  return game.wishes === 0b11;
}

/** Seat 0 is X in the first game, and marks swap with each rematch. */
export const seatToMove = (game) => (game.number - 1 + game.moves.length) % 2;
