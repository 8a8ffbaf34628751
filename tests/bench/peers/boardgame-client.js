import { Client, LobbyClient } from "boardgame.io/dist/cjs/client.js";
import { SocketIO } from "boardgame.io/dist/cjs/multiplayer.js";
import { game } from "./boardgame-game.js";

/** Seats two players in a new match. Each state that a seat is shown goes to `show(seat, game)`. */
export async function openRoom(server, show) {
  const lobby = new LobbyClient({ server });
  const { matchID } = await lobby.createMatch(game.name, { numPlayers: 2 });
  const enter = async (seat, playerName) => {
    const playerID = String(seat);
    const { playerCredentials: credentials } = await lobby.joinMatch(game.name, matchID, { playerID, playerName });
    const multiplayer = SocketIO({ server, socketOpts: { transports: ["websocket"], forceNew: true } });
    const client = Client({ game, multiplayer, matchID, playerID, credentials, debug: false });
    client.subscribe((state) => state && show(seat, state.G));
    client.start();
    return { move: (cell) => client.moves.mark(cell), wish: () => client.moves.wish() };
  };
  return [await enter(0, "Host"), await enter(1, "Guest")];
}
