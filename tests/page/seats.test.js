import assert from "node:assert/strict";
import { test } from "node:test";
import { glimpseAt, isAwaited, listed, loadSeats, remember, resummarise, seatIn } from "../../web-client/seats.js";

/** Gives the modules a browser's storage, which holds these seats. */
function store(seats) {
  const items = new Map([["ttt.seats", JSON.stringify(seats)]]);
  globalThis.localStorage = { getItem: (key) => items.get(key), setItem: (key, value) => items.set(key, value) };
}

const seat = (room, stage, bot = null, more = {}) => ({
  room,
  token: room,
  summary: { you: "X", stage, opponent: { bot } },
  ...more,
});
const rooms = (seats) => seats.map(({ room }) => room);

test("games against the computer push a friend's seat neither out of storage nor off the list", () => {
  store([seat("friend", "finished")]);
  for (let game = 0; game < 200; game++) remember(seat(`${game}`, "mine", "easy"));
  assert.equal(loadSeats().length, 51);
  assert.deepEqual(rooms(listed(loadSeats())), ["friend", "199", "198", "197", "196", "195"]);
});

test("people who wait come first, and rooms that were not found come last", () => {
  const seats = [
    seat("lost", "mine", null, { missing: true }),
    seat("stranger", "finished", null, { stranger: true }),
    seat("computer", "mine", "easy"),
    seat("done", "finished"),
    seat("theirs", "theirs"),
    seat("offered", "offered"),
    seat("mine", "mine"),
  ];
  assert.deepEqual(rooms(listed(seats)), ["offered", "mine", "theirs", "done", "computer", "stranger", "lost"]);
  assert.deepEqual(rooms(seats.filter(isAwaited)), ["offered", "mine"]);
});

test("a room's link opens the seat that was taken first", () => {
  store([{ room: "A", token: "own" }]);
  remember({ room: "A", token: "friend's", second: true });
  assert.equal(seatIn("A").token, "own");
});

test("a summary follows the swap of marks, and takes its times from the server", () => {
  const players = { X: { name: "Ada", bot: null, wins: 2 }, O: { name: "Bo", bot: null, wins: 1 } };
  const times = { active_at: "2027-01-05T18:04:11.250Z", expires_at: "2027-07-04T18:04:11.250Z" };
  const room = { you: "spectator", game: 2, status: "playing", turn: "O", moves: [4], players, ...times };
  const { you, stage, score, opponent, at, expires } = resummarise(room, { you: "X", game: 1, at: 0 });
  assert.deepEqual([you, stage, score, opponent.name], ["O", "mine", [1, 2], "Ada"]);
  assert.deepEqual([at, expires], Object.values(times).map(Date.parse));
});

test("what release 1.1 stored is read whole, and damage is skipped", () => {
  store([null, 7, seat("A", "theirs", null, { wish: { kind: "undo", at: "2 playing 3 1" } })]);
  assert.deepEqual(rooms(loadSeats()), ["A"]);
  const wishes = [{ kind: "undo", by: "X" }];
  assert.deepEqual(glimpseAt("A", "A"), { game: 2, status: "playing", ply: 3, undos: 1, wishes });
});
