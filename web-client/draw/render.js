// The one render: makes the document match the state, announces what changed, and keeps the focus useful.
import { namesOf } from "../names.js";
import { opponentIn, other } from "../protocol.js";
import { load, save } from "../storage.js";
import { newsOf } from "../views/game.js";
import { view } from "../views/view.js";
import { presence, VARIANTS } from "../words.js";
import { drawAttention } from "./attention.js";
import { drawBoard } from "./board.js";
import { drawChart } from "./chart.js";
import { bind, field, find, findAll, paragraph, setAttributes } from "./dom.js";

/**
 * @import {State} from "../state.js"
 * @import {View} from "../views/view.js"
 */

/** The view's sentences that can appear away from the focus. Each is announced when it changes. */
const SPOKEN = "offer absence lowTime clocksWait reaction queue lonely elsewhere turnElsewhere lesson".split(" ");
const NEWS_LINES = 8;
const PITCHES = Object.fromEntries(Object.entries(VARIANTS).map(([variant, { pitch }]) => [`${variant}Pitch`, pitch]));

/** @type {View} */
let drawn = {};

/** Lines are added, not replaced, because the computer answers before a move has been read out.
 * @param {unknown[]} lines */
function announce(lines) {
  if (lines.length === 0) return;
  find("#news").append(...lines.map((line) => paragraph(`${line}`)));
  for (const line of findAll("#news p").slice(0, -NEWS_LINES)) line.remove();
}

/** @param {State} state @param {View} shown */
function drawSettings({ settings }, { variant, level }) {
  /** @type {Record<string, unknown>} */
  const values = { ...settings, variant, level };
  for (const control of /** @type {HTMLInputElement[]} */ (findAll("[data-setting]"))) {
    const value = values[`${control.dataset.setting}`];
    if (control.type === "radio") control.checked = control.value === value;
    else if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.value !== value) control.value = `${value}`;
  }
}

/** The rules lie open until this browser has been through a game of that variant. @param {State} state */
function offerRules({ table: { room } }) {
  setAttributes(find("#rules"), { open: !load(`knows.${room?.variant}`) });
}

/** A sentence about an opponent who has just come. @param {State} before @param {State} state */
function arrivalIn({ table: { room: earlier }, visit }, { table: { room }, visit: { stranger } }) {
  const opponent = room && opponentIn(room);
  const wasAlone = visit.seek ? stranger : earlier?.room === room?.room && earlier && !opponentIn(earlier)?.connected;
  if (!room || !wasAlone || !opponent?.connected || opponent.bot) return "";
  return presence(namesOf(room.players)[other(room.you)], true);
}

/** The focus moves to a question and back, to a new scene's next action, or off a control that has gone.
 * @param {State} state @param {State} before @param {View} shown @param {Element | null} focused
 * @param {boolean} isNewScene */
function placeFocus({ question }, before, shown, focused, isNewScene) {
  const lead = find("#lead");
  const isLost = focused === lead || !focused?.isConnected || focused.closest("[hidden]");
  let first;
  if (question && !before.question) first = "#keep";
  else if (before.question && !question && !isNewScene) first = before.question === "resign" ? "#resign" : "#again";
  else if (!isLost && !(isNewScene && focused !== document.body)) return;
  const controls = [first, shown.focus].map((selector) => selector && find(selector));
  const next = controls.find((control) => control && !control.closest("[hidden]"));
  (next || lead).focus({ preventScroll: true });
}

/** @param {State} state @param {State} before */
export function render(state, before) {
  const focused = document.activeElement;
  const [earlier, shown] = [drawn, view(state, Date.now())];
  drawn = shown;
  const isNewScene = shown.screen !== earlier.screen || shown.scene !== earlier.scene;

  bind(document.body, { ...PITCHES, ...shown, ready: true });
  drawBoard(shown.board);
  drawChart(shown);
  if (isNewScene || state.settings !== before.settings) drawSettings(state, shown);
  if (isNewScene) {
    offerRules(state);
    scrollTo(0, 0);
  }
  if (shown.isOver && !earlier.isOver) save(`knows.${state.table.room?.variant}`, true);
  // A code that was refused stays, to be corrected.
  if (state.table.room && !before.table.room) field("#code").value = "";

  // A new element each time makes a screen reader say a repeated refusal again.
  if (state.notice !== before.notice) find("#notice").replaceChildren(state.notice ? paragraph(state.notice.text) : "");
  const news = state.visit.invited ? [] : newsOf(before.table, state.table);
  announce([...news, ...SPOKEN.filter((key) => shown[key] && shown[key] !== earlier[key]).map((key) => shown[key])]);
  drawAttention(shown.attention ?? "", arrivalIn(before, state), state.settings.alerts, state.table.live);
  placeFocus(state, before, shown, focused, isNewScene);
}
