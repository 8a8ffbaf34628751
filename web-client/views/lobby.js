// The screens before a game: an invite, waiting for a friend, and seeking a stranger.
import { absolute, isLoopback, roomQuery } from "../address.js";
import { calledBy } from "../names.js";
import { other } from "../protocol.js";
import * as words from "../words.js";
import { SAY, VARIANTS } from "../words.js";

/**
 * @import {Room} from "../protocol.js"
 * @import {State} from "../state.js"
 * @import {View} from "./view.js"
 */

/** How long a seeker waits before being offered the computer. */
const LONELY_MS = 5000;
/** The server writes its `--room-ttl-seconds` into the document. */
const ROOM_TTL_SECONDS = Number(document.documentElement.dataset.roomTtl);

/** The variant's rules, and the room's terms. @param {Room} room @returns {View} */
export const rulesView = ({ variant, clock, correspondence, game, moves }) => ({
  rules: VARIANTS[variant].rules.map((rule) => ({ rule })),
  rulesTitle: `How to play ${VARIANTS[variant].title}`,
  picture: `#${variant}`,
  terms: clock
    ? words.clockTerms(clock)
    : correspondence && words.keptFor(ROOM_TTL_SECONDS, game > 1 || moves.length > 0),
});

/** @param {State} state @param {Room} room @returns {View} */
function guestView({ visit }, { status, players, variant, clock }) {
  const choice = { canEnter: true, canWatch: visit.invited };
  if (status !== "waiting") {
    return {
      ...choice,
      headline: SAY.full,
      detail: SAY.mayWatch,
      hint: SAY.ownRoom,
      isFull: true,
      terms: "",
      focus: "#watch",
    };
  }
  const free = players.X ? "O" : "X";
  const host = players[other(free)];
  const proposal = [words.joinAs(free, variant), clock && words.clockTerms(clock)].filter(Boolean).join(" ");
  return {
    ...choice,
    headline: visit.invited ? words.hostIs(calledBy(host), Boolean(host?.connected)) : SAY.waitingForPlayer,
    detail: visit.invited ? proposal : SAY.watching,
    ...(clock && visit.invited && { terms: "" }),
    hint: SAY.ownInvite,
    needsName: true,
    canJoin: true,
    focus: "#join",
  };
}

/** @param {State} state @param {Room} room @param {number} now @returns {View} */
function seekerView({ sought, table }, { variant }, now) {
  const elsewhere = sought?.find((each) => each !== variant && each in VARIANTS);
  return {
    headline: SAY.seeking,
    detail: words.seekingIn(variant),
    lonely: now - table.enteredAt > LONELY_MS && SAY.meanwhile,
    elsewhere: elsewhere && words.soughtElsewhere(elsewhere),
    switchTo: elsewhere && words.switchTo(elsewhere),
    otherVariant: elsewhere,
    canAlert: true,
  };
}

/** @param {State} state @param {Room} room @returns {View} */
const hostView = ({ visit }, { room }) => ({
  headline: SAY.waitingForFriend,
  detail: SAY.sendInvite,
  code: room,
  invite: absolute(roomQuery(room)),
  localLink: isLoopback() && SAY.localLink,
  canShare: "share" in navigator,
  canTakeSecondSeat: visit.reopened,
  canMoveSeat: true,
  canAlert: true,
  focus: "[data-copy=invite]",
});

/** @param {State} state @param {Room} room @param {number} now @returns {View} */
export function lobbyView(state, room, now) {
  const roleView = room.you === "spectator" ? guestView : state.visit.seek ? seekerView : hostView;
  return { screen: "lobby", scene: room.room, ...rulesView(room), ...roleView(state, room, now) };
}
