// A small client for scenarios that are not driven by ttt-load. Unlike the tests' client, it keeps only the latest state.
import { EventEmitter, once } from "node:events";
import WebSocket from "ws";

const PATIENCE_MS = 20_000;

export class Player extends EventEmitter {
  /** @type {any} */
  state = null;
  /** @type {any} The latest `joined`. */
  seat = null;
  #lastId = 0;

  /** @param {number} port @param {string} localAddress */
  static async connect(port, localAddress) {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`, { localAddress, handshakeTimeout: PATIENCE_MS });
    await once(socket, "open");
    return new Player(socket);
  }

  /** @param {WebSocket} socket */
  constructor(socket) {
    super();
    this.socket = socket;
    socket.on("error", () => {}); // A close always follows.
    socket.on("close", (code) => {
      if (this.listenerCount("error") > 0) this.emit("error", new Error(`a player was cut off with code ${code}`));
    });
    socket.on("message", (data) => {
      const message = JSON.parse(String(data));
      if (message.type === "joined") this.seat = message;
      if (message.type === "state") this.state = message;
      if ("id" in message) this.emit(`reply ${message.id}`, message);
      if (message.type === "state") this.emit("state", message);
    });
  }

  /** @param {object} request */
  send(request) {
    this.socket.send(JSON.stringify(request));
  }

  /** Resolves to the reply. @param {object} request @returns {Promise<any>} */
  async ask(request) {
    const id = ++this.#lastId;
    this.send({ id, ...request });
    return (await once(this, `reply ${id}`, { signal: AbortSignal.timeout(PATIENCE_MS) }))[0];
  }

  /** As `ask`, but a refusal is thrown. @param {object} request @returns {Promise<any>} */
  async insist(request) {
    const reply = await this.ask(request);
    if (reply.type === "error") throw new Error(`a player was refused with ${reply.code}`);
    return reply;
  }

  /** Resolves when another state has come. */
  async nextState() {
    await once(this, "state", { signal: AbortSignal.timeout(PATIENCE_MS) });
  }

  /** Enters a room, and resolves once its state is known. @param {object} request */
  async enter(request) {
    await this.insist(request);
    await this.insist({ type: "sync" });
    return this;
  }

  /** The next request of a player who has both seats, or whose turn it is. @returns {object} */
  nextRequest() {
    return this.state.status === "finished" ? { type: "new_game" } : { type: "move", cell: this.state.legal[0] };
  }
}
