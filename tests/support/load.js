// Players who carry on through any failure as the protocol advises, and check all that they are shown.
import assert from "node:assert/strict";
import { randomInt, randomUUID } from "node:crypto";
import WebSocket from "ws";
import { stored } from "./expect.js";
import { http, times } from "./requests.js";
import { defer } from "./server.js";
import { until } from "./wait.js";

const RETRY_MS = 50;

export const anyOf = (choices) => choices[randomInt(choices.length)];

/** One room, and every version of it that anyone was shown. */
class Table {
  versions = new Map();
  latest = null;

  constructor(view) {
    this.view = view;
  }

  /** A lost change shows up as a version with two meanings, or as two games that part ways. */
  witness(state) {
    const shown = this.view(state);
    assert.deepEqual(shown, this.versions.get(shown.version) ?? shown);
    this.versions.set(shown.version, shown);
    const [older, newer] = [this.latest ?? shown, shown].sort((a, b) => a.version - b.version);
    assert.deepEqual(newer.moves.slice(0, older.moves.length), older.moves);
    this.latest = newer;
  }
}

/** Enters with `entry` and plays at random until the game ends or the room turns out to be full. */
class Player {
  state = null;
  done = false;

  constructor(load, table, entry) {
    Object.assign(this, { load, table, entry });
    this.#dial();
  }

  #dial() {
    if (this.done || this.load.abandoned) return;
    this.inRoom = false;
    this.movedAtPly = null;
    this.socket = new WebSocket(anyOf(this.load.servers).wsUrl, { perMessageDeflate: false });
    this.socket.on("open", () => this.#send(this.entry));
    this.socket.on("error", () => {}); // A close always follows.
    this.socket.on("close", () => setTimeout(() => this.#dial(), RETRY_MS));
    this.socket.on("message", (data) => {
      try {
        this.#hear(JSON.parse(data));
      } catch (error) {
        this.load.failure ??= error;
      }
    });
  }

  #send(request, socket = this.socket) {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
  }

  #hear(message) {
    if (message.type === "state") return this.#see(message);
    if (message.type === "joined") {
      this.inRoom = true;
      this.entry = { type: "resume", room: message.room, token: message.token };
      if (this.state) this.load.resumes++;
    } else if (message.code === "unavailable") {
      const { socket } = this;
      this.movedAtPly = null;
      setTimeout(() => this.#send(this.inRoom ? { type: "sync" } : this.entry, socket), RETRY_MS);
    } else if (message.code === "room_full" && this.entry.type === "join") {
      this.#finish();
    } else {
      assert.equal(message.code, "stale", JSON.stringify(message));
    }
  }

  #see(state) {
    const before = this.state ?? state;
    assert.ok(state.version >= before.version, `was shown ${JSON.stringify(before)}, then ${JSON.stringify(state)}`);
    assert.equal(state.you, before.you);
    this.table.witness(state);
    this.state = state;
    if (state.status === "finished") return this.#finish();
    const ply = state.moves.length;
    if (state.turn !== state.you || ply === this.movedAtPly) return;
    this.movedAtPly = ply;
    this.load.moves++;
    this.#send({ type: "move", cell: anyOf(state.legal), game: state.game, ply });
  }

  #finish() {
    this.done = true;
    this.socket.terminate();
  }
}

class Load {
  moves = 0;
  resumes = 0;
  failure = null;
  abandoned = false;
  #tables = [];
  #closing = false;

  constructor(servers, games, view) {
    this.servers = servers;
    this.view = view;
    this.lanes = times(games, () =>
      this.#playGames().catch((error) => {
        this.failure ??= error;
      }),
    );
  }

  /** Resolves once `count` more moves have been made. */
  advance(count) {
    const target = this.moves + count;
    return this.#until(`${count} more moves are made`, () => this.moves >= target);
  }

  /** Lets every game end, checks that each is stored as it was shown, and resolves to their number. */
  async finish() {
    this.#closing = true;
    await Promise.all(this.lanes);
    if (this.failure) throw this.failure;
    for (const { latest } of this.#tables) {
      assert.equal(latest.status, "finished");
      assert.deepEqual(this.view((await http(anyOf(this.servers), `/api/rooms/${latest.room}`)).json), latest);
    }
    return this.#tables.length;
  }

  async #playGames() {
    while (!this.#closing) {
      const table = new Table(this.view);
      this.#tables.push(table);
      const host = new Player(this, table, { type: "create" });
      const { room } = await this.#until("a room is made", () => host.state);
      const rivals = times(2, () => new Player(this, table, { type: "join", room, token: randomUUID() }));
      await this.#until(`the game in ${room} ends`, () => [host, ...rivals].every((player) => player.done));
      assert.equal(rivals.filter((rival) => rival.state).length, 1, `the free seat of ${room} has one holder`);
    }
  }

  #until(what, check) {
    return until(what, () => {
      if (this.failure) throw this.failure;
      return check();
    });
  }
}

/**
 * Keeps `games` games going on `servers`, each with two guests who race for its free seat.
 * `view` gives the part of a state on which the servers must agree.
 */
export function startLoad(t, servers, games, view = stored) {
  const load = new Load(servers, games, view);
  defer(t, () => {
    load.abandoned = true;
    load.failure ??= new Error("the test has ended");
  });
  return load;
}
