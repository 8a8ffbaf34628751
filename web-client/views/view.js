// From the state to what is shown. index.html names the view's keys; one that a screen leaves out is hidden or empty.
import { SAY } from "../words.js";
import { asideViews, deviceView, pastGamesView } from "./asides.js";
import { gameView } from "./game.js";
import { homeView } from "./home.js";
import { lobbyView } from "./lobby.js";
import { reviewView } from "./review.js";

/**
 * @import {BoardView} from "../draw/board.js"
 * @import {Room} from "../protocol.js"
 * @import {State} from "../state.js"
 *
 * @typedef {object} KnownKeys
 * @property {string} [screen] chooses the layout
 * @property {string} [scene] changes when the same screen starts afresh, as for a new game
 * @property {string} [focus] selects the control for the next action
 * @property {string} [attention] what the title and the icon call the player back for
 * @property {BoardView} [board]
 * @property {number[]} [chart] X's chances at each of a review's positions so far
 *
 * @typedef {KnownKeys & Record<string, unknown>} View
 */

/** @param {State} state @param {Room} room @param {number} now @returns {View} */
function roomView(state, room, now) {
  if (state.visit.screen === "games") return pastGamesView(state);
  if (state.visit.screen === "device") return deviceView(state, room);
  if (state.visit.invited || room.status === "waiting") return lobbyView(state, room, now);
  return gameView(state, room, now);
}

/** @param {State} state @param {number} now @returns {View} */
export function view(state, now) {
  const { visit, review, table } = state;
  if (!visit.entry && !review) return homeView(state, now);
  const everywhere = { canLeave: true, ...asideViews(state, now) };
  if (review) return { ...everywhere, ...reviewView(state, review) };

  const shown = table.room ? roomView(state, table.room, now) : { screen: "lobby", headline: SAY.connecting };
  const isCutOff = table.trouble || (table.room && !table.live);
  const cutOff = { headline: SAY.reconnecting, detail: SAY[table.trouble || "offline"], offline: true };
  return { ...everywhere, ...shown, ...(isCutOff && cutOff) };
}
