import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { CELLS, EMPTY, isFree, play, seatToMove, wish } from "./rules.js";

const AN_HOUR_MS = 3_600_000;

const State = schema(
  { number: t.uint32(), board: t.array("uint8"), moves: t.array("uint8"), winner: t.uint8(), wishes: t.uint8() },
  "State",
);

class TicTacToe extends Room {
  maxClients = 2;

  onCreate() {
    // Each change is sent at once, as ours is, and no room pays for a timer that has nothing to send.
    this.patchRate = AN_HOUR_MS;
    this.state = new State({ number: 1, winner: 0, wishes: 0 });
    this.state.board.push(...Array(CELLS).fill(EMPTY));
    this.onMessage("move", (client, cell) => this.#move(this.clients.indexOf(client), cell));
    this.onMessage("wish", (client) => this.#wish(this.clients.indexOf(client)));
  }

  #move(seat, cell) {
    const game = this.state;
    if (game.winner || seat !== seatToMove(game) || !isFree(game, cell)) return;
    play(game, cell);
    this.broadcastPatch();
  }

  #wish(seat) {
    const game = this.state;
    if (wish(game, seat)) {
      for (const cell of game.moves) game.board[cell] = EMPTY;
      game.moves.clear();
      game.number += 1;
      game.winner = 0;
      game.wishes = 0;
    }
    this.broadcastPatch();
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false });
server.define("tictactoe", TicTacToe);
await server.listen(0, "127.0.0.1");
console.log(`listening on http://127.0.0.1:${transport.server.address().port}`);
