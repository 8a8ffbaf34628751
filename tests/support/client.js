// A WebSocket client that keeps everything it hears, so that tests wait on messages, not on time.
import { EventEmitter, once } from "node:events";
import WebSocket from "ws";
import { defer } from "./server.js";
import { PATIENCE_MS } from "./wait.js";

class Client {
  /** Every message so far, in order. */
  messages = [];
  /** The latest `state`, and the `room` and `token` of the latest `joined`. */
  state = null;
  room = null;
  token = null;
  #changes = new EventEmitter().setMaxListeners(0);
  #taken = 0;
  #lastId = 0;

  constructor(socket) {
    this.socket = socket;
    /** Resolves to the close code. */
    this.closed = new Promise((resolve) => socket.once("close", resolve));
    socket.on("close", () => this.#changes.emit("change"));
    socket.on("error", () => {}); // A close always follows.
    socket.on("message", (data) => {
      const message = JSON.parse(data);
      if (message.type === "state") this.state = message;
      if (message.type === "joined") ({ room: this.room, token: this.token } = message);
      this.messages.push(message);
      this.#changes.emit("change");
    });
  }

  /** Sends an object as JSON, and a string or buffer as it is. */
  send(request) {
    this.socket.send(typeof request === "string" || Buffer.isBuffer(request) ? request : JSON.stringify(request));
  }

  /** The first message that neither `next` nor `request` has passed yet. */
  async next() {
    await this.#waitFor("a message", () => this.#taken < this.messages.length);
    return this.messages[this.#taken++];
  }

  /** Sends with a fresh `id`, and resolves to the reply. After `joined` it waits for the state too. */
  async request(request) {
    const id = ++this.#lastId;
    this.send({ id, ...request });
    let reply;
    do reply = await this.next();
    while (reply.id !== (request.id ?? id));
    if (reply.type === "joined") await this.next();
    return reply;
  }

  /** Resolves to the latest state as soon as it satisfies `wanted`. */
  async stateWhere(wanted) {
    await this.#waitFor(`a state where ${wanted}`, () => this.state && wanted(this.state));
    return this.state;
  }

  async close() {
    this.socket.close();
    await this.closed;
  }

  async #waitFor(what, arrived) {
    const deadline = Date.now() + PATIENCE_MS;
    const fail = (why) => new Error(`${why} before ${what}; last heard ${JSON.stringify(this.messages.at(-1))}`);
    while (!arrived()) {
      if (this.socket.readyState === WebSocket.CLOSED) throw fail("closed");
      if (Date.now() >= deadline) throw fail("timed out");
      const timer = setTimeout(() => this.#changes.emit("change"), deadline - Date.now());
      await once(this.#changes, "change");
      clearTimeout(timer);
    }
  }
}

/** An open connection to `server.wsUrl`, dropped when the test ends. `options` are those of `ws`. */
export async function connect(t, server, options = {}) {
  const client = new Client(new WebSocket(server.wsUrl, options));
  defer(t, () => client.socket.terminate());
  await once(client.socket, "open");
  return client;
}

/** Connects and enters a room with `request`, which must succeed. */
export async function enter(t, server, request) {
  const client = await connect(t, server);
  const reply = await client.request(request);
  if (reply.type !== "joined") throw new Error(`could not enter: ${JSON.stringify(reply)}`);
  return client;
}

/** Two seated players. `create` adds fields to the request; O connects through `guestServer`. */
export async function startGame(t, server, create = {}, guestServer = server) {
  const x = await enter(t, server, { type: "create", ...create });
  const o = await enter(t, guestServer, { type: "join", room: x.room });
  await x.stateWhere((state) => state.status === "playing");
  return { x, o, room: x.room };
}

/** Plays `cells` in turn, and resolves to the last reply once both players have seen it. */
export async function play({ x, o }, cells) {
  let reply;
  for (const cell of cells) {
    const mover = x.state.turn === x.state.you ? x : o;
    reply = await mover.request({ type: "move", cell });
    if (reply.type !== "state") throw new Error(`move ${cell} was refused: ${JSON.stringify(reply)}`);
    await Promise.all([x, o].map((player) => player.stateWhere((state) => state.version >= reply.version)));
  }
  return reply;
}
