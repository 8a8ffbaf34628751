import { INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";
import { isFree, newGame, play, seatToMove, wish } from "./rules.js";

function mark({ G, playerID }, cell) {
  if (G.winner || Number(playerID) !== seatToMove(G) || !isFree(G, cell)) return INVALID_MOVE;
  play(G, cell);
}

function wishForRematch({ G, playerID }) {
  if (wish(G, Number(playerID))) Object.assign(G, newGame(G.number + 1));
}

/**
 * Rematches stay inside one match, which costs far less than the lobby's "play again". Without `client: false` the
 * mover would be shown its own guess before the server had answered.
 */
export const game = {
  name: "tictactoe",
  setup: () => newGame(1),
  disableUndo: true,
  // The rules check whose turn it is. Ending a turn of the framework's after each move would only add to its cost.
  turn: { activePlayers: { all: "play" } },
  moves: { mark: { move: mark, client: false }, wish: { move: wishForRematch, client: false } },
};
