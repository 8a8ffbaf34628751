// Players who stay in their rooms while the servers under them are replaced.
import assert from "node:assert/strict";
import { enter } from "../support/client.js";
import { stored } from "../support/expect.js";
import { http } from "../support/requests.js";

const CLOCK = { initial_ms: 600_000, increment_ms: 1000 };
const MOVES_A_ROUND = 7;

/** The fields of `value` that `model` has too, at every depth. */
function narrowedTo(model, value) {
  const isObject = (it) => it !== null && typeof it === "object" && !Array.isArray(it);
  if (!isObject(model) || !isObject(value)) return value;
  return Object.fromEntries(Object.keys(model).map((name) => [name, narrowedTo(model[name], value[name])]));
}

/** A function that gives the stored part of a state, less the fields that `oldServer` does not send. */
export async function viewOf(t, oldServer) {
  const sample = await enter(t, oldServer, { type: "create", opponent: "self" });
  return (state) => narrowedTo(stored(sample.state), stored(state));
}

class Match {
  /** Each game that was seen to end, as its number and its moves. */
  endings = [];

  constructor(t, view, seats) {
    Object.assign(this, { t, view, seats, room: seats[0].room, shown: seats.at(-1).state });
  }

  /** The node must show the room as its players last saw it. */
  async assertShownBy(node) {
    assert.deepEqual(this.view((await http(node, `/api/rooms/${this.room}`)).json), this.view(this.shown));
  }

  /** The first seat moves to the first of `nodes`, and the second seat to the second. */
  async resumeOn(nodes) {
    for (const node of nodes) await this.assertShownBy(node);
    for (const [index, before] of this.seats.entries()) {
      const node = nodes[index % nodes.length];
      const seat = await enter(this.t, node, { type: "resume", room: this.room, token: before.token });
      assert.equal(seat.state.you, before.state.you);
      assert.equal(seat.state.clock?.running, this.shown.clock?.running);
      this.seats[index] = seat;
      await before.close();
    }
  }

  /** Makes a few moves, and asks for a rematch whenever a game is over. No request may be refused. */
  async playOn() {
    for (let move = 0; move < MOVES_A_ROUND; move++) {
      if (this.shown.status === "finished") {
        for (const seat of this.seats) await this.#ask(seat, { type: "new_game" });
      }
      const mover = this.seats.find((seat) => seat.state.you === this.shown.turn) ?? this.seats[0];
      const { legal, game, moves } = this.shown;
      await this.#ask(mover, { type: "move", cell: legal[(game * moves.length) % legal.length], game });
      if (this.shown.status === "finished") this.endings.push({ game, moves: this.shown.moves });
    }
  }

  async #ask(seat, request) {
    const reply = await seat.request(request);
    assert.equal(reply.type, "state", `${JSON.stringify(request)} in ${this.room} got ${JSON.stringify(reply)}`);
    // A bot has moved before the next reply.
    this.shown = await seat.request({ type: "sync" });
    for (const other of this.seats) await other.stateWhere((state) => state.version >= this.shown.version);
  }
}

/** One room of every kind, each opened through `first`, and joined through `second` if it takes two. */
export async function openMatches(t, view, first, second) {
  const kinds = [
    [{ type: "create", name: "Ada \u{1F600}" }, { type: "join" }],
    [{ type: "create", variant: "classic", clock: CLOCK }, { type: "join" }],
    [{ type: "create", variant: "three_marks", correspondence: true }, { type: "join" }],
    [{ type: "create", variant: "ultimate", clock: { initial_ms: 600_000, per_move: true } }, { type: "join" }],
    [{ type: "match" }, { type: "match" }],
    [{ type: "create", opponent: "bot", level: "perfect", clock: CLOCK }],
    [{ type: "create", opponent: "bot", level: "easy", variant: "classic", seed: 7 }],
    [{ type: "create", opponent: "self" }],
  ];
  const matches = [];
  for (const [opening, joining] of kinds) {
    const seats = [await enter(t, first, opening)];
    if (joining) {
      const request = joining.type === "join" ? { ...joining, room: seats[0].room } : joining;
      seats.push(await enter(t, second, request));
      assert.equal(seats[1].room, seats[0].room);
      await seats[0].stateWhere((state) => state.status === "playing");
    }
    matches.push(new Match(t, view, seats));
  }
  return matches;
}
