// Stays in one room over one link, through drops and outages. It knows nothing of screens.
import { declinedMeanwhile, offerAfter } from "../offers.js";
import { opponentIn } from "../protocol.js";
import { seatWith } from "../seats.js";
import { Link } from "./link.js";

/** @import {Reply, Request, Room} from "../protocol.js" */

/** The room as this tab last saw it, and how far that can be trusted. */
export const NO_TABLE = {
  room: /** @type {Room | null} */ (null),
  token: /** @type {string | undefined} */ (undefined),
  offer: /** @type {import("../offers.js").Offer | null} */ (null),
  /** By the wall clock, because `performance.now()` stands still while a device sleeps. */
  receivedAt: 0,
  enteredAt: 0,
  /** Whether `room` came over the link that is open now. */
  live: false,
  /** Whether the server is late in answering. */
  doubtful: false,
  trouble: /** @type {"" | "offline" | "unavailable" | "rate_limited"} */ (""),
};

/**
 * @typedef {typeof NO_TABLE} Table
 * @typedef {object} Listener
 * @property {(entry: Request) => void} onEntered gives the request that returns to the same place
 * @property {(reply: Reply, entry: Request) => void} onRefused the session is now in no room
 * @property {(before: Table) => void} onChange
 */

/** The close code for a seeker whose waiting room is gone. */
const SEEKER_ROOM_LOST = 1013;
/** The close code for, among others, everyone in a room that an operator deletes. */
const CLOSED_BY_POLICY = 1008;
/** As long as a mark takes to fade. */
const VANISH_MS = 900;

export class Session {
  table = NO_TABLE;
  #listener;
  #link;
  /** @type {Request | undefined} */
  #entry;
  #entered = false;
  /** @type {number | undefined} */
  #closeCode;
  #refusing = false;
  #movedAt = 0;
  #retryTimer = 0;
  #paceTimer = 0;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#link = new Link({
      onOpen: () => this.#enter(),
      // Unlike a ping, a sync also corrects the clocks, and finds out a node that has lost its store.
      onQuiet: () => this.#request({ type: this.#entered ? "sync" : "ping" }),
      onDoubt: () => this.#change({ doubtful: true }),
      onState: (room) => this.#entered && this.#pace(room),
      onDrop: (code) => this.#dropped(code),
    });
  }

  /** Moves to the room that `entry` enters, or to none. If it is there already, it stays. @param {Request} [entry] */
  follow(entry) {
    if (JSON.stringify(entry) === JSON.stringify(this.#entry)) return;
    if (this.#entry) this.#link.request({ type: "leave" });
    this.#forgetRoom();
    this.#entry = entry;
    this.#enter();
  }

  /** Sends a request about the game in the room. @param {Request} action */
  async act(action) {
    this.#refusing = action.accept === false;
    const reply = await this.#request(action);
    this.#refusing = false;
    return reply;
  }

  close() {
    this.#forgetRoom();
    this.#link.close();
  }

  /** @param {Partial<Table>} changes */
  #change(changes) {
    const before = this.table;
    this.table = { ...before, ...changes };
    this.#listener.onChange(before);
  }

  #stopListening() {
    this.#entered = false;
    clearTimeout(this.#retryTimer);
    clearTimeout(this.#paceTimer);
  }

  #forgetRoom() {
    this.#stopListening();
    this.#entry = this.#closeCode = undefined;
    this.table = { ...NO_TABLE, trouble: this.table.trouble === "offline" ? "offline" : "" };
  }

  /** @param {Request} request */
  async #request(request) {
    const reply = await this.#link.request(request);
    if (reply.code === "unavailable") this.#tryAnotherNode();
    // Entering again tells a room that has gone from one that this connection has merely lost.
    else if (this.#entered && (reply.code === "room_not_found" || reply.code === "not_in_room")) this.#link.drop();
    return reply;
  }

  /** This node may be the only one that is cut off from the store, and a new socket can reach another. */
  #tryAnotherNode() {
    this.table = { ...this.table, trouble: "unavailable" };
    this.#link.drop();
  }

  async #enter() {
    const entry = this.#entry;
    if (!entry) {
      this.table = NO_TABLE;
      return;
    }
    let reply = await this.#link.request(entry);
    // While an older server is still in the cluster, an ordinary room is the most that can be had.
    const isTooNew = entry.correspondence && (reply.code === "unavailable" || reply.field === "correspondence");
    if (isTooNew && entry === this.#entry) reply = await this.#link.request({ ...entry, correspondence: undefined });
    if (entry !== this.#entry || reply.code === "dropped") return;

    if (reply.type === "joined") this.#admitted(entry, reply);
    else if (reply.code === "unavailable") this.#tryAnotherNode();
    else if (reply.code === "rate_limited") {
      this.#retryTimer = setTimeout(() => this.#enter(), (reply.retry_after_ms ?? 0) + 1000 * Math.random());
      this.#change({ trouble: "rate_limited" });
    } else {
      const wasDeleted = reply.code === "room_not_found" && this.#closeCode === CLOSED_BY_POLICY;
      this.#refused(wasDeleted ? { ...reply, code: "room_deleted" } : reply, entry);
    }
  }

  /** @param {Request} entry @param {Reply} joined */
  #admitted(entry, { room, token }) {
    this.#entered = true;
    this.#closeCode = undefined;
    this.#entry = token ? { type: "resume", room, token } : entry;
    this.table = { ...this.table, token: token ?? undefined, enteredAt: Date.now() };
    this.#listener.onEntered(this.#entry);
  }

  /** @param {Reply} reply @param {Request} entry */
  #refused(reply, entry) {
    this.#forgetRoom();
    this.table = NO_TABLE;
    this.#listener.onRefused(reply, entry);
  }

  /** @param {number} [code] */
  #dropped(code) {
    this.#stopListening();
    this.#closeCode = code === CLOSED_BY_POLICY ? code : this.#closeCode;
    const wasWaiting = this.table.room?.status === "waiting";
    if (code === SEEKER_ROOM_LOST && wasWaiting && this.#entry) {
      this.#refused({ type: "error", code: "room_not_found" }, this.#entry);
    }
    this.#change({ live: false, trouble: this.table.trouble === "unavailable" ? "unavailable" : "offline" });
  }

  /** The computer answers at once. Its move is held back while a mark vanishes, so that each is seen.
   * @param {Room} room */
  #pace(room) {
    clearTimeout(this.#paceTimer);
    const shown = this.table.room;
    const receivedAt = Date.now();
    const isAnswer = shown && opponentIn(shown)?.bot && shown.turn !== shown.you;
    const crowdsVanish =
      isAnswer && room.moves.length > shown.moves.length && (shown.vanished ?? room.vanished) !== null;
    const wait = crowdsVanish ? Math.min(this.#movedAt + VANISH_MS - receivedAt, VANISH_MS) : 0;
    if (wait > 0) this.#paceTimer = setTimeout(() => this.#show(room, receivedAt), wait);
    else this.#show(room, receivedAt);
  }

  /** @param {Room} room @param {number} receivedAt */
  #show(room, receivedAt) {
    const { room: before, offer, live, token } = this.table;
    const declined = before ? null : declinedMeanwhile(seatWith(token)?.wish, room);
    if (room.moves.length !== before?.moves.length) this.#movedAt = Date.now();
    this.#change({
      room,
      receivedAt,
      offer: offerAfter(offer, before, room, { refusedHere: this.#refusing, wasAway: !live }) ?? declined,
      live: true,
      doubtful: false,
      trouble: "",
    });
  }
}
