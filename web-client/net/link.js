// A WebSocket that notices its own death and comes back.

/** @import {Reply, Request, Room} from "../protocol.js" */

/**
 * @typedef {object} Listener
 * @property {() => number} patience for how many ms the link may be silent, and then for how many a reply may take
 * @property {() => void} onOpen
 * @property {() => void} onQuiet asks for any request to be sent, so that its reply shows the link to be alive
 * @property {() => void} onDoubt that reply is late
 * @property {(room: Room) => void} onState
 * @property {(code?: number) => void} onDrop
 */

const CONNECT_MS = 10_000;
/** The share of the patience after which a reply counts as late. */
const LATE = 0.4;
const FIRST_BACKOFF_MS = 400;
const LONGEST_BACKOFF_MS = 5000;
const DROPPED = { type: "error", code: "dropped" };

export class Link {
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, (reply: Reply) => void>} */
  #awaited = new Map();
  #lastId = 0;
  #failures = 0;
  #timer = 0;
  #lifetime = new AbortController();

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    const { signal } = this.#lifetime;
    addEventListener("offline", () => this.drop(), { signal });
    addEventListener("online", () => this.#wake(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake(), { signal });
    // A browser keeps a page that was left, socket and all, in case of Back. Its player must be seen to go.
    addEventListener("pagehide", () => this.#suspend(), { signal });
    addEventListener("pageshow", () => this.#socket || this.#connect(), { signal });
    this.#connect();
  }

  /** Sends now or never. @param {Request} message @returns {Promise<Reply>} */
  async request(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return DROPPED;
    const id = ++this.#lastId;
    this.#socket.send(JSON.stringify({ ...message, id }));
    return new Promise((resolve) => this.#awaited.set(id, resolve));
  }

  /** Takes the link for dead unless something comes over it soon. */
  expectReply() {
    const patience = this.#listener.patience();
    this.#schedule(() => {
      this.#schedule(() => this.drop(), (1 - LATE) * patience);
      this.#listener.onDoubt();
    }, LATE * patience);
  }

  /** Gives up this socket, and opens another after a pause. @param {number} [code] */
  drop(code) {
    this.#hangUp();
    const longest = Math.min(FIRST_BACKOFF_MS * 2 ** this.#failures++, LONGEST_BACKOFF_MS);
    // Jitter spreads out the crowd that a restart sends back.
    this.#schedule(() => this.#connect(), longest * (0.5 + Math.random() / 2));
    this.#listener.onDrop(code);
  }

  close() {
    this.#lifetime.abort();
    this.#hangUp();
  }

  /** Only one step is ever due: to probe, to doubt, to give up or to try again.
   * @param {() => void} step @param {number} ms */
  #schedule(step, ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(step, ms);
  }

  #connect() {
    const socket = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws"));
    this.#socket = socket;
    this.#schedule(() => this.drop(), CONNECT_MS);
    socket.onclose = ({ code }) => this.drop(code);
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onopen = () => {
      this.#schedule(() => this.#probe(), this.#listener.patience());
      this.#listener.onOpen();
    };
  }

  /** @param {Reply & Room & {id: number}} message */
  #receive(message) {
    if (message.code !== "unavailable") this.#failures = 0;
    if (message.type === "state") this.#listener.onState(message);
    if (this.#socket) this.#schedule(() => this.#probe(), this.#listener.patience());
    this.#awaited.get(message.id)?.(message);
    this.#awaited.delete(message.id);
  }

  /** Browsers hide the server's pings, and take minutes to close a dead link. */
  #probe() {
    this.#listener.onQuiet();
    this.expectReply();
  }

  #wake() {
    if (this.#socket?.readyState === WebSocket.OPEN) return this.#probe();
    this.#hangUp();
    this.#connect();
  }

  #suspend() {
    this.#hangUp();
    this.#listener.onDrop();
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
      this.#socket = null;
    }
    for (const resolve of this.#awaited.values()) resolve(DROPPED);
    this.#awaited.clear();
  }
}
