// Strangers' bots that have 100 ms a move and answer in 10, so that a delay which is charged to them loses a game.
import { Player } from "./player.js";

const ADDRESS = "127.0.0.4";
const PAIRS = 5;
const CLOCK = { initial_ms: 100, per_move: true };
const THINKING_MS = 10;

/** @param {Player} bot @param {(outcome: {reason: string}) => void} onEnd */
function keepPlaying(bot, onEnd) {
  let handled;
  const react = ({ game, moves, status, turn, you, legal, outcome }) => {
    const position = `${game} ${moves.length} ${status}`;
    if (position === handled) return;
    handled = position;
    if (status === "finished") {
      onEnd(outcome);
      bot.send({ type: "new_game" });
    } else if (turn === you) {
      const move = { type: "move", cell: legal[game % legal.length], game, ply: moves.length };
      setTimeout(() => bot.send(move), THINKING_MS);
    }
  };
  react(bot.on("state", react).state);
}

/** They play until the server goes. The counts in the result keep growing. @param {number} port */
export async function startFastBots(port) {
  const counts = { games: 0, lost_on_time: 0 };
  for (let pair = 0; pair < PAIRS; pair++) {
    const [host, guest] = [await Player.connect(port, ADDRESS), await Player.connect(port, ADDRESS)];
    await host.enter({ type: "create", clock: CLOCK });
    keepPlaying(host, ({ reason }) => {
      counts.games++;
      if (reason === "timeout") counts.lost_on_time++;
    });
    keepPlaying(await guest.enter({ type: "join", room: host.seat.room }), () => {});
  }
  return counts;
}
