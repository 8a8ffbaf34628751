// Keeps the tab in the room that its address names, through reloads, drops, Back and Forward.
import { loadReview } from "./review.js";
import { request } from "./socket.js";
import { blank, notify, state, update } from "./state.js";
import { forget, remember, seats } from "./storage.js";
import { explain, news, seatLabel, wisherIn } from "./words.js";

/** @import {Room, Visit} from "./state.js" */

const SEEKER_ROOM_LOST = 1013;
let retryTimer = 0;

/** The code in a pasted link or typed text, spelt as the server spells it. @param {string} text */
export function roomCode(text) {
  const code = /[?&]room=([\w-]*)/i.exec(text)?.[1] ?? text;
  return code.toUpperCase().replace(/[\s-]/g, "").replace(/O/g, "0").replace(/[IL]/g, "1").slice(0, 32);
}

/** An invite only looks in, so a link preview takes no seat. @param {string} room @returns {Visit} */
const invitation = (room) => ({ entry: { type: "watch", room }, invited: true });

/** @param {string} room @returns {Visit | undefined} */
export function ownSeat(room) {
  const seat = seats().find((seat) => seat.room === room);
  return seat && { entry: { type: "resume", room, token: seat.token }, reopened: true };
}

/** Goes to a new screen. @param {Visit} visit */
export function go(visit, query = visit.entry?.room ? `?room=${encodeURIComponent(visit.entry.room)}` : "") {
  // Back should skip an invite that has been answered, and a search that has been given up.
  const method = state.visit.invited || state.visit.seek ? "replaceState" : "pushState";
  history[method](visit, "", location.pathname + query);
  scrollTo(0, 0);
  arrive();
}

/** Shows whatever the current history entry stands for. */
export function arrive() {
  const query = new URLSearchParams(location.search);
  const code = roomCode(query.get("room") ?? "");
  const visit = history.state ?? (code ? (ownSeat(code) ?? invitation(code)) : {});
  if (state.visit.entry) request({ type: "leave" });
  update({ ...blank, visit, reviewing: !code && query.has("moves"), recent: seats() });
  if (state.reviewing) loadReview(query);
  enter();
}

/** Changes this history entry in place. @param {Visit} visit @param {string} [address] */
function amend(visit, address) {
  history.replaceState(visit, "", address);
  update({ visit });
}

async function enter() {
  clearTimeout(retryTimer);
  const { visit } = state;
  const { entry } = visit;
  if (!entry) return;
  const reply = await request(entry);
  if (visit !== state.visit || reply.code === "dropped") return;
  if (reply.type === "joined") {
    const { room, token } = reply;
    amend({ ...visit, entry: token ? { type: "resume", room, token } : entry }, `?room=${room}`);
    return update({ joined: true });
  }
  if (reply.code === "unavailable" || reply.code === "rate_limited") {
    retryTimer = setTimeout(enter, (reply.retry_after_ms ?? 0) + 500 + 1000 * Math.random());
    return notify(explain(reply));
  }
  forget(entry.token);
  if (visit.seek && entry.type === "resume") amend({ ...visit, entry: visit.seek });
  else if (entry.room && ["bad_token", "room_full"].includes(reply.code ?? "")) {
    amend(invitation(entry.room));
    notify(explain(reply));
  } else return update({ ...blank, problem: explain(reply), recent: seats() });
  enter();
}

export function onOpen() {
  update({ offline: false });
  enter();
}

/** @param {number} [code] */
export function onDrop(code) {
  const { seek } = state.visit;
  if (seek && code === SEEKER_ROOM_LOST) amend({ entry: seek, seek });
  update({ offline: true, joined: false });
}

/** @param {Room} room */
export function onState(room) {
  if (!state.joined) return; // A straggler from the room before.
  const { room: before, visit } = state;
  if (visit.seek && room.status !== "waiting") amend({ entry: visit.entry });
  const token = visit.entry?.token;
  const newStage = room.game !== before?.game || room.status !== before.status;
  if (token && newStage && !state.visit.seek) remember({ room: room.room, token, label: seatLabel(room) });
  const changed = newStage || room.moves.length !== before.moves.length;
  update({
    room,
    receivedAt: performance.now(),
    news: before && !visit.invited ? news(before, room) : [],
    ...(changed && { pending: null, resigning: false, notice: "" }),
  });
  if (!changed && wisherIn(before) && !wisherIn(room)) notify("No new game for now.");
}
