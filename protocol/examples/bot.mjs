// A bot to build on: rewrite choose(), and leave the rest.
// Node.js 22 and later need nothing else. On 18 or 20, install the ws package beside this file.
import { randomBytes, randomInt } from "node:crypto";
import { createRequire } from "node:module";
import { setTimeout as delay } from "node:timers/promises";
import { parseArgs } from "node:util";

/** @typedef {Record<string, any>} Message */

/**
 * Returns the cell to play, which must be in state.legal.
 * @param {Message} state
 * @returns {number}
 */
function choose(state) {
  return state.legal[randomInt(state.legal.length)];
}

// Nothing below this line needs to change.

const USAGE = `usage: node bot.mjs [--url URL] [--name NAME] [--variant VARIANT] [--level LEVEL] [--games N] [--move-ms MS]
                    create | join CODE | match | computer`;

const WebSocket = globalThis.WebSocket ?? createRequire(import.meta.url)("ws");

/** @type {(state: Message) => [wins: number, losses: number, draws: number]} */
const score = ({ players, you, draws }) => [players[you].wins, players[you === "X" ? "O" : "X"].wins, draws];

/**
 * Resolves to the last game's last state, however often the connection drops.
 * @param {string} url
 * @param {Message} firstRequest
 * @param {number} games
 * @returns {Promise<Message>}
 */
async function play(url, firstRequest, games) {
  let entry = firstRequest;
  let reportedGame = 0;
  for (;;) {
    const socket = new WebSocket(url);
    /** @type {(request: Message) => void} */
    const send = (request) => socket.send(JSON.stringify(request));
    const { lastState, why } = await new Promise((finish) => {
      socket.onopen = () => send(entry);
      socket.onerror = () => finish({});
      socket.onclose = () => finish({ why: "the connection closed" });
      socket.onmessage = ({ data }) => {
        const message = JSON.parse(data);
        const { type, code, you, game, outcome } = message;
        if (type === "joined") {
          console.log("room", message.room);
          entry = { type: "resume", room: message.room, token: message.token };
        } else if (type === "state" && message.turn === you) {
          // A state may come twice. The guards turn the second move into a harmless "stale".
          send({ type: "move", cell: choose(message), game, ply: message.moves.length });
        } else if (type === "state" && message.status === "finished") {
          if (reportedGame !== game)
            console.log(`played ${you}, winner ${outcome.winner ?? "nobody"} by ${outcome.reason}`);
          reportedGame = game;
          const [wins, losses, draws] = score(message);
          if (wins + losses + draws >= games) finish({ lastState: message });
          else if (!message.players[you].wants_new_game) send({ type: "new_game", game });
        } else if (code === "room_not_found" && firstRequest.type === "match") {
          // A place in the queue does not outlive its connection, so ask for a new one.
          [entry, reportedGame] = [firstRequest, 0];
          finish({ why: message.message });
        } else if (code === "unavailable" || code === "rate_limited") {
          finish({ why: message.message });
        } else if (type === "error" && code !== "stale" && code !== "not_playing") {
          quit(`${code}: ${message.message}`); // Those two only mean "too late".
        }
      };
    });
    socket.close();
    if (lastState) return lastState;
    console.error(`reconnecting to ${url}: ${why ?? (await diagnose(url))}`);
    await delay(randomInt(200, 800));
  }
}

/**
 * A standard WebSocket does not say why it failed, so this asks the same address over HTTP.
 * @type {(url: string) => Promise<string>}
 */
const diagnose = (url) =>
  fetch(url.replace(/^ws/, "http"), { method: "HEAD", signal: AbortSignal.timeout(3000) }).then(
    ({ status }) => `the WebSocket failed, and the address answers HTTP ${status}`,
    (error) => error.cause?.message || error.cause?.code || error.message,
  );

/** @type {(why: string) => never} */
function quit(why) {
  console.error(why);
  process.exit(1);
}

function readCommandLine() {
  const flags = ["url", "name", "variant", "level", "games", "move-ms"].map((flag) => [flag, { type: "string" }]);
  try {
    return parseArgs({ options: Object.fromEntries(flags), allowPositionals: true });
  } catch (error) {
    quit(`${error.message}\n${USAGE}`);
  }
}

const { values, positionals } = readCommandLine();
const { url = "ws://localhost:8080/ws", name = "bot.mjs", variant, level, games, "move-ms": moveMs } = values;
const [mode, room] = positionals;
if (!/^(ws|http)s?:\/\/./.test(url)) quit(`${url} isn't a WebSocket URL, such as ws://localhost:8080/ws`);
if (games !== undefined && !/^[1-9]\d*$/.test(games)) quit("--games must be 1 or more");

const settings = { variant, level, clock: moveMs && { initial_ms: Number(moveMs), per_move: true } };
const request = {
  create: { type: "create", ...settings },
  // With a token of our own, a join whose reply was lost can be sent again.
  join: { type: "join", room, token: randomBytes(16).toString("base64url") },
  match: { type: "match", ...settings },
  computer: { type: "create", opponent: "bot", ...settings },
}[mode];
if (!request) quit(USAGE);
const lastState = await play(url, { ...request, name }, Number(games ?? 1));
if (games) console.log("score: %d won, %d lost, %d drawn", ...score(lastState));
