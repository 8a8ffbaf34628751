// A WebSocket that notices its own death and comes back.

/** @typedef {{type: string, room?: string, token?: string, code?: string, message?: string,
 *   retry_after_ms?: number}} Reply */

const QUIET_MS = 5000;
const LONGEST_BACKOFF_MS = 5000;

/** @type {{onOpen(): void, onDrop(code?: number): void, onState(room: import("./state.js").Room): void}} */
let listener;
/** @type {WebSocket | null} */
let socket = null;
/** @type {Map<number, (reply: Reply) => void>} */
const awaited = new Map();
let lastId = 0;
let failures = 0;
let timer = 0;

/** Only one step is ever due: to ping, to give up or to try again. @param {() => void} step @param {number} ms */
function schedule(step, ms) {
  clearTimeout(timer);
  timer = setTimeout(step, ms);
}

function connect() {
  socket = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws"));
  schedule(drop, 2 * QUIET_MS);
  socket.onopen = () => {
    schedule(probe, QUIET_MS);
    listener.onOpen();
  };
  socket.onclose = ({ code }) => drop(code);
  socket.onmessage = ({ data }) => {
    failures = 0;
    schedule(probe, QUIET_MS);
    const message = JSON.parse(data);
    if (message.type === "state") listener.onState(message);
    awaited.get(message.id)?.(message);
    awaited.delete(message.id);
  };
}

/** Browsers hide the server's pings, and take minutes to close a dead link. */
function probe() {
  request({ type: "ping" });
  schedule(drop, QUIET_MS);
}

/** @param {number} [code] */
function drop(code) {
  if (socket) {
    socket.onopen = socket.onclose = socket.onmessage = null;
    socket.close();
    socket = null;
  }
  for (const resolve of awaited.values()) resolve({ type: "error", code: "dropped" });
  awaited.clear();
  // Jitter spreads out the crowd that a restart sends back.
  schedule(connect, Math.min(400 * 2 ** failures++, LONGEST_BACKOFF_MS) * (0.5 + Math.random() / 2));
  listener.onDrop(code);
}

function wake() {
  if (document.hidden) return;
  if (socket?.readyState === WebSocket.OPEN) return probe();
  drop();
  connect();
}

/** @param {typeof listener} events */
export function stayConnected(events) {
  listener = events;
  addEventListener("offline", () => drop());
  addEventListener("online", wake);
  document.addEventListener("visibilitychange", wake);
  connect();
}

/** Sends now or never. @param {import("./state.js").Request} message @returns {Promise<Reply>} */
export async function request(message) {
  if (socket?.readyState !== WebSocket.OPEN) return { type: "error", code: "dropped" };
  socket.send(JSON.stringify({ ...message, id: ++lastId }));
  return new Promise((resolve) => awaited.set(lastId, resolve));
}
