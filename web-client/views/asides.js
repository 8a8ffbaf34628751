// The screens that are one step from a game, and what follows a player onto every screen.
import { absolute, gameQuery, isLoopback, roomQuery } from "../address.js";
import { namesOf } from "../names.js";
import { isMark } from "../protocol.js";
import * as words from "../words.js";
import { REACTIONS, SAY, VARIANTS } from "../words.js";

/**
 * @import {PastGame, Room} from "../protocol.js"
 * @import {State} from "../state.js"
 * @import {View} from "./view.js"
 */

const REACTION_MS = 4000;

/** The reaction on show, if any. @param {State} state @param {Room} room @param {number} now */
export function freshReaction({ reaction, settings }, room, now) {
  const text = reaction && REACTIONS[reaction.reaction];
  if (!text || settings.muted || now - reaction.at > REACTION_MS) return null;
  return { by: reaction.by, text, sentence: words.reacted(namesOf(room.players)[reaction.by], text) };
}

/** @param {State} state @param {Room} room @returns {View} */
function offerView({ table: { offer, live }, question }, { you, players, status }) {
  if (!offer || question) return {};
  const sentence = words.offerNews(offer, namesOf(players), you, status === "playing");
  const isOpen = offer.stage === "open" && isMark(you);
  const isForMe = isOpen && offer.by !== you;
  return {
    offer: sentence,
    canAnswer: isForMe,
    canWithdraw: isOpen && !isForMe,
    ...(isForMe && live && { attention: sentence }),
  };
}

/** @param {State} state @param {number} now @returns {View} */
export function asideViews(state, now) {
  const { visit, table, queued } = state;
  const { room } = table;
  const variant = visit.aside && visit.seek?.variant;
  const ways = {
    back: visit.from && (visit.from === "games" ? "Back to the list" : "Back to the room"),
    queue: variant && (queued ? words.stillSeeking(variant) : table.live && SAY.queueLost),
  };
  if (!room || visit.invited) return ways;
  const isMyTurn = table.live && room.turn === room.you;
  return {
    ...ways,
    attention: isMyTurn ? SAY.yourTurn : undefined,
    turnElsewhere: isMyTurn && visit.from && SAY.yourTurnElsewhere,
    reaction: freshReaction(state, room, now)?.sentence,
    ...offerView(state, room),
  };
}

/** @param {PastGame} game */
function pastGameRow(game) {
  const date = new Date(game.ended_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return {
    game: game.game,
    href: gameQuery(game),
    title: words.ending(game.outcome, namesOf(game.players), game.variant),
    about: [`Game ${game.game}`, VARIANTS[game.variant]?.title, date].join(" · "),
  };
}

/** @param {State} state @returns {View} */
export function pastGamesView({ pastGames, stalled, problem, table: { room } }) {
  const count = pastGames?.length;
  const found = count ? words.gamesListed(count) : SAY.noPastGames;
  return {
    screen: "games",
    headline: SAY.pastGames,
    detail: problem || (stalled ? SAY[stalled] : pastGames ? found : SAY.loading),
    pastGames: count && pastGames.map(pastGameRow).reverse(),
    download: `api/rooms/${room?.room}/games`,
    downloadName: `tic-tac-toe-${room?.room}.json`,
    focus: "#past a",
  };
}

/** @param {State} state @param {Room} room @returns {View} */
export const deviceView = ({ table }, { room }) => ({
  screen: "device",
  headline: SAY.device,
  detail: SAY.openThere,
  seatSecret: SAY.seatSecret,
  seatWarning: SAY.seatWarning,
  seatLink: absolute(`${roomQuery(room)}#seat=${table.token}`),
  localLink: isLoopback() && SAY.localLink,
  focus: "[data-copy=seat-link]",
});
