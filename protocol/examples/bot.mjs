// Plays one game: node bot.mjs [--url URL] create | join CODE | match | computer
//
// Node.js 22 and later need nothing else; on 18 or 20, install the ws package beside this file.
// Make it yours by rewriting choose().
import { randomBytes, randomInt } from "node:crypto";
import { createRequire } from "node:module";
import { setTimeout as delay } from "node:timers/promises";
import { parseArgs } from "node:util";

/** @typedef {Record<string, any>} Message */

const WebSocket = globalThis.WebSocket ?? createRequire(import.meta.url)("ws");

/** @type {(state: Message) => number} */
const choose = (state) => state.legal[randomInt(state.legal.length)];

/**
 * Resolves to the game's last state, however often the connection drops.
 * @param {string} url
 * @param {Message} firstRequest
 * @returns {Promise<Message>}
 */
async function play(url, firstRequest) {
  let entry = firstRequest;
  for (;;) {
    const socket = new WebSocket(url);
    const lastState = await new Promise((finish) => {
      socket.onopen = () => socket.send(JSON.stringify(entry));
      socket.onerror = socket.onclose = () => finish(null);
      socket.onmessage = ({ data }) => {
        const message = JSON.parse(data);
        const { type, code } = message;
        if (type === "joined") {
          console.log("room", message.room);
          entry = { type: "resume", room: message.room, token: message.token };
        } else if (type === "state" && message.status === "finished") {
          finish(message);
        } else if (type === "state" && message.turn === message.you) {
          // A state may come twice. The guards turn the second move into a harmless "stale".
          const guards = { game: message.game, ply: message.moves.length };
          socket.send(JSON.stringify({ type: "move", cell: choose(message), ...guards }));
        } else if (code === "room_not_found" && firstRequest.type === "match") {
          entry = firstRequest; // A place in the queue does not outlive its connection.
          finish(null);
        } else if (code === "unavailable" || code === "rate_limited") {
          finish(null);
        } else if (type === "error" && code !== "stale") {
          quit(`${code}: ${message.message}`);
        }
      };
    });
    socket.close();
    if (lastState) return lastState;
    console.error(`reconnecting to ${url}`);
    await delay(randomInt(200, 800));
  }
}

/** @type {(why: string) => never} */
function quit(why) {
  console.error(why);
  process.exit(1);
}

const { values, positionals } = parseArgs({ options: { url: { type: "string" } }, allowPositionals: true });
const [mode, room] = positionals;
const request = {
  create: { type: "create" },
  // With a token of our own, a join whose reply was lost can be sent again.
  join: { type: "join", room, token: randomBytes(16).toString("base64url") },
  match: { type: "match" },
  computer: { type: "create", opponent: "bot" },
}[mode];
if (!request) quit("usage: node bot.mjs [--url URL] create | join CODE | match | computer");
const { you, outcome } = await play(values.url ?? "ws://localhost:8080/ws", { ...request, name: "bot.mjs" });
console.log(`played ${you}, winner ${outcome.winner ?? "nobody"} by ${outcome.reason}`);
