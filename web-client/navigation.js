// Keeps the tab where its history entry says, through reloads, drops, Back and Forward.
import { readAddress, roomQuery } from "./address.js";
import { Session } from "./net/session.js";
import { wishOf } from "./offers.js";
import { amendSeat, forget, loadSeats, remember, seatIn, seatWith, summarise } from "./seats.js";
import { FRESH, notify, state, update } from "./state.js";
import { refusal } from "./words.js";

/**
 * @import {Table} from "./net/session.js"
 * @import {Reply, Request, Room} from "./protocol.js"
 * @import {Seat} from "./seats.js"
 * @import {Visit} from "./state.js"
 */

const main = new Session({ onEntered, onRefused, onChange: (before) => onChange(main, before) });
/** A connection is in one room at most, so a seeker plays the computer over a second one.
 * @type {Session | null} */
let aside = null;

/** The session whose room is on show. */
export const shownSession = () => aside ?? main;

/** An invite only looks in, so a link preview takes no seat. @param {string} room @returns {Visit} */
const invitation = (room) => ({ entry: { type: "watch", room }, invited: true });

/** @param {Seat} seat @returns {Visit} */
export const returnTo = ({ room, token, stranger, second }) => ({
  entry: { type: "resume", room, token },
  stranger,
  second,
});

/** The part of this visit that says which rooms the tab is in, for another screen to keep. @returns {Visit} */
export function whereabouts() {
  const { entry, seek, aside, stranger, second } = state.visit;
  return { entry, seek, aside, stranger, second };
}

/** Goes to a new screen. @param {Visit} visit */
export function go(visit, query = visit.entry?.room ? roomQuery(visit.entry.room) : "") {
  // Back should skip an invite that has been answered, and a search that has ended.
  const isPassing = state.visit.invited || (state.visit.seek && !visit.from);
  history[isPassing ? "replaceState" : "pushState"](visit, "", location.pathname + query);
  arrive();
}

/** Shows something else in place of this history entry. @param {Visit} visit */
function redirect(visit) {
  history.replaceState(visit, "", visit.entry?.room ? roomQuery(visit.entry.room) : location.pathname);
  arrive();
}

/** Changes this history entry, and leaves its screen as it is. @param {Partial<Visit>} changes */
function amend(changes) {
  const visit = { ...state.visit, ...changes };
  const room = visit.entry?.room;
  history.replaceState(visit, "", room && !state.review ? roomQuery(room) : location.href);
  update({ visit });
}

/** Nobody is a spectator of their own game. @param {Visit} visit @returns {Visit} */
function seated(visit) {
  const seat = visit.entry?.type === "watch" && seatIn(visit.entry.room);
  return seat ? { ...visit, ...returnTo(seat), invited: false, reopened: true } : visit;
}

/** Shows whatever the current history entry stands for. */
export function arrive() {
  const { room, token, watching, review } = readAddress();
  // A seat link's token leaves the address before anything else happens.
  if (room && token) return redirect(returnTo(seatWith(token) ?? { room, token }));
  const visit = seated(history.state ?? (room ? { ...invitation(room), invited: !watching } : {}));

  main.follow(visit.entry);
  followAside(visit.aside);
  update({ ...FRESH, visit, review, ...tables(), seats: loadSeats() });
  leaveQueueIfMatched();
}

/** Another tab has changed the seats, perhaps by joining the room that this one is looking at. */
export function seatsChanged() {
  if (seated(state.visit) === state.visit) update({ seats: loadSeats() });
  else arrive();
}

const tables = () => ({ table: shownSession().table, queued: main.table.live });

/** @param {Request} [entry] */
function followAside(entry) {
  if (entry) {
    aside ??= new Session({
      onEntered: (entry) => amend({ aside: entry }),
      onRefused(reply) {
        redirect({ ...whereabouts(), aside: undefined });
        notify(refusal(reply));
      },
      onChange: (before) => aside && onChange(aside, before),
    });
    aside.follow(entry);
  } else {
    aside?.close();
    aside = null;
  }
}

function leaveQueueIfMatched() {
  const { room } = main.table;
  if (state.visit.seek && room && room.status !== "waiting") redirect({ entry: state.visit.entry, stranger: true });
}

/** @param {Request} entry */
function onEntered(entry) {
  amend({ entry });
}

/** @param {Reply} reply @param {Request} entry */
function onRefused(reply, entry) {
  const { seek } = state.visit;
  if (seek && entry.type === "resume" && reply.code !== "room_deleted") {
    amend({ entry: seek });
    main.follow(seek);
    return update(tables());
  }
  const isWrongToken = reply.code === "bad_token" || reply.field === "token";
  if (isWrongToken) forget(entry.token);
  // The room may be back tomorrow, as when a server was started on the wrong file, so its seat is kept.
  else amendSeat(entry.token, { missing: true });

  if (state.review) {
    amend({ entry: undefined, seek: undefined, from: undefined });
    update(tables());
  } else if (entry.room && (isWrongToken || reply.code === "room_full")) {
    redirect(invitation(entry.room));
    notify(refusal(isWrongToken ? { code: "bad_token" } : reply));
  } else {
    followAside();
    update({ ...FRESH, ...tables(), seats: loadSeats(), problem: refusal(reply) });
  }
}

/** Tells one reaction from the next. @param {Room} room */
const reactionKey = ({ game, reaction }) => `${game} ${reaction?.count}`;

/** @param {Session} session @param {Table} before */
function onChange(session, before) {
  if (session === main) leaveQueueIfMatched();
  const { room, token, live, offer } = session.table;
  if (session !== shownSession() || !room || room === before.room) return update(tables());

  const seat = seatWith(token);
  const { stranger, second, seek, from } = state.visit;
  if (token && (session === aside || !seek)) {
    const summary = summarise(room, seat?.summary);
    remember({
      room: room.room,
      token,
      summary,
      stranger,
      second,
      heard: reactionKey(room),
      wish: wishOf(offer, room),
    });
  }

  const earlier = before.room;
  const heard = earlier ? reactionKey(earlier) : (seat?.heard ?? (token ? "" : reactionKey(room)));
  const hasMovedOn = ["game", "status", "moves"].some((field) => differ(earlier, room, field));
  update({
    ...tables(),
    ...(room.reaction && reactionKey(room) !== heard && { reaction: { ...room.reaction, at: Date.now() } }),
    ...(hasMovedOn && !state.review && { pending: null, chosen: null, aimed: null }),
    ...((differ(earlier, room, "game") || room.outcome) && { question: null }),
    ...((hasMovedOn || (live && !before.live)) && { notice: null }),
  });
  // A new game takes both players' wishes, so whoever is looking at something else wants to be there.
  if (from && token && earlier && earlier.game !== room.game) redirect(whereabouts());
}

/** @param {Record<string, unknown> | null} one @param {Record<string, unknown>} another @param {string} field */
const differ = (one, another, field) => `${one?.[field]}` !== `${another[field]}`;
