// `node load.js PEER URL ROOMS` does for a peer, through the peer's own client, what `ttt-load --driven` does for us.
import { createInterface } from "node:readline";
import { setImmediate as nextTurn } from "node:timers/promises";
import { CELLS, isFree, newGame, play, seatToMove, wish } from "./rules.js";

const [peer, url, roomCount] = process.argv.slice(2);
const { openRoom } = await import(`./${peer}-client.js`);

const summary = (game) => `${game.number} ${game.moves?.join("")} ${game.winner} ${game.wishes}`;

class Room {
  #game = newGame(1);
  #players;
  #shown = [null, null];
  #expected;
  #bothShown;

  async open() {
    const seated = this.#expect();
    this.#players = await openRoom(url, (seat, game) => this.#show(seat, game));
    await seated;
  }

  async playUntil(end, tally) {
    while (performance.now() < end) {
      await this.#move();
      tally.moves += 1;
      tally.requests += 1;
      if (!this.#game.winner) continue;
      await this.#wish(0);
      await this.#wish(1);
      tally.requests += 2;
    }
  }

  #move() {
    let cell;
    do cell = Math.floor(Math.random() * CELLS);
    while (!isFree(this.#game, cell));
    this.#players[seatToMove(this.#game)].move(cell);
    play(this.#game, cell);
    return this.#expect();
  }

  #wish(seat) {
    this.#players[seat].wish();
    if (wish(this.#game, seat)) this.#game = newGame(this.#game.number + 1);
    return this.#expect();
  }

  #expect() {
    this.#expected = summary(this.#game);
    return new Promise((resolve) => {
      this.#bothShown = resolve;
    });
  }

  #show(seat, game) {
    const shown = summary(game);
    if (shown === this.#shown[seat]) return;
    if (shown !== this.#expected) throw new Error(`expected "${this.#expected}", but was shown "${shown}"`);
    this.#shown[seat] = shown;
    if (this.#shown[1 - seat] === shown) this.#bothShown();
  }
}

async function playRound(rooms, seconds) {
  const tally = { rooms: rooms.length, moves: 0, requests: 0 };
  const start = performance.now();
  let playing = true;
  const played = Promise.all(rooms.map((room) => room.playUntil(start + seconds * 1000, tally))).finally(() => {
    playing = false;
  });
  // As with `ttt-load --busy-poll`, this process never sleeps, so that the server pays for no wake-ups.
  while (playing) await nextTurn();
  await played;
  const elapsed = (performance.now() - start) / 1000;
  return { ...tally, seconds: elapsed, moves_per_second: tally.moves / elapsed };
}

const rooms = Array.from({ length: Number(roomCount) }, () => new Room());
for (const room of rooms) await room.open();
console.log("ready");
for await (const seconds of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await playRound(rooms, Number(seconds))));
}
process.exit();
