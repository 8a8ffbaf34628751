// An offer of a new game or of an undo, followed from the wish in a room's state to how it ended.
import { isMark, MARKS, other } from "./protocol.js";

/**
 * @import {Mark, Room} from "./protocol.js"
 * @typedef {"open" | "granted" | "refused" | "refusedHere" | "moved" | "ended" | "dropped"} Stage
 *   "refused" and "refusedHere" are both `accept: false`: from the other side, and from this tab.
 * @typedef {{kind: "new_game" | "undo", by: Mark, stage: Stage}} Offer `kind` is the request that answers it.
 * @typedef {{refusedHere: boolean, wasAway: boolean}} Circumstances what this tab did between the two states
 * @typedef {{kind: Offer["kind"], at: string}} Wish a seat's own open offer, as it is remembered between visits
 */

/** The opponent's offer comes first, since it waits for an answer. @param {Room} room @returns {Offer | undefined} */
function openOffer({ you, players }) {
  for (const by of isMark(you) ? [other(you), you] : MARKS) {
    if (players[by]?.wants_undo) return { kind: "undo", by, stage: "open" };
    if (players[by]?.wants_new_game) return { kind: "new_game", by, stage: "open" };
  }
}

/** @param {Offer} offer @param {Room} before @param {Room} room @param {Circumstances} here @returns {Stage} */
function howItEnded({ kind, by }, before, room, here) {
  if (kind === "undo" && room.undos !== before.undos) return "granted";
  if (room.status !== before.status) return "ended";
  if (room.moves.length !== before.moves.length) return "moved";
  if (here.refusedHere) return "refusedHere";
  const ownerLeft = by === room.you ? here.wasAway : !room.players[by]?.connected;
  return ownerLeft && !room.correspondence ? "dropped" : "refused";
}

/**
 * The offer to show beside `room`. One that has ended stays until the game moves on or another is made.
 * @param {Offer | null} offer @param {Room | null} before @param {Room} room @param {Circumstances} here
 * @returns {Offer | null}
 */
export function offerAfter(offer, before, room, here) {
  const open = openOffer(room);
  if (open) return open;
  if (!offer || before?.game !== room.game) return null;
  if (offer.stage === "open") return { ...offer, stage: howItEnded(offer, before, room, here) };
  return room.moves.length === before.moves.length && room.status === before.status ? offer : null;
}

/** Changes with anything but a refusal that ends a wish in a correspondence room. @param {Room} room */
const standing = ({ game, status, moves, undos }) => `${game} ${status} ${moves.length} ${undos}`;

/** What to remember of an offer that will outlast this visit. @param {Offer | null} offer @param {Room} room
 * @returns {Wish | undefined} */
export function wishOf(offer, room) {
  const isMine = offer?.stage === "open" && offer.by === room.you;
  return isMine && room.correspondence ? { kind: offer.kind, at: standing(room) } : undefined;
}

/** For a room with no open offer: a wish that has gone while all else stands was declined.
 * @param {Wish | undefined} wish @param {Room} room @returns {Offer | null} */
export const declinedMeanwhile = (wish, room) =>
  wish?.at === standing(room) && isMark(room.you) ? { kind: wish.kind, by: room.you, stage: "refused" } : null;
