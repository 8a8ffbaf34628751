// The one render: makes the document match the state.
import { drawBoard } from "./board.js";
import { find, findAll, setAttributes, setText, stamp } from "./dom.js";
import { view } from "./view.js";

/** @import {Mark, State} from "./state.js" */

const TITLE = document.title;
const LOOPBACK = /(^|\.)localhost$|^(127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;
const RECENT_ROOMS = 5;
const NEWS_LINES = 8;

const seats = /** @type {Mark[]} */ (["X", "O"]).map((mark) => {
  const [element, glyph] = [stamp("#seat"), stamp("#glyph")];
  setAttributes(glyph, { role: "img", "aria-label": mark, "aria-hidden": false });
  element.dataset.seat = mark;
  element.prepend(glyph);
  find("#seats").append(element);
  return { mark, element };
});

/** @param {string} tag @param {string} text */
const textElement = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

/** @param {import("./storage.js").Seat} seat */
function recentLink({ room, label }, index = 0) {
  const link = document.createElement("a");
  setAttributes(link, { href: `?room=${room}`, "data-recent": index });
  link.append(textElement("bdi", label), " ", textElement("small", room));
  return link;
}

/** @param {Record<Mark, import("./view.js").SeatView>} views */
function drawSeats(views) {
  for (const { mark, element } of seats) {
    const { active, away, hurry, ...texts } = views[mark];
    for (const [part, text] of Object.entries(texts)) setText(find(`.${part}`, element), text);
    setAttributes(element, { "data-active": active, "data-away": away, "data-hurry": hurry });
  }
}

/** Shows, hides and fills in the elements that name a key of the view. @param {Record<string, unknown>} shown */
function drawPanels(shown) {
  for (const element of findAll("[data-if]")) element.toggleAttribute("hidden", !shown[`${element.dataset.if}`]);
  for (const element of findAll("[data-text]")) setText(element, `${shown[`${element.dataset.text}`] || ""}`);
  setAttributes(find("main"), { hidden: false, "data-screen": shown.screen, "data-offline": shown.offline });
  setAttributes(find("#claim"), { disabled: shown.cannotClaim });
  setAttributes(find("#link"), { value: shown.link });
  find("#again").classList.toggle("primary", Boolean(shown.urgeRestart));
  setText(find("title"), shown.myTurn ? `Your turn · ${TITLE}` : TITLE);
}

/** Lines are added, not replaced: the computer answers before a move has been read out. @param {string[]} lines */
function announce(lines) {
  find("#news").append(...lines.map((line) => textElement("p", line)));
  for (const line of findAll("#news p").slice(0, -NEWS_LINES)) line.remove();
}

/** @param {State} state @param {State} before */
export function render(state, before) {
  const { notice, offline, recent, news, resigning } = state;
  const focused = document.activeElement;
  const shown = view(state, performance.now());

  drawPanels({ ...shown, notice, offline, local: LOOPBACK.test(location.hostname), canShare: "share" in navigator });
  drawBoard(shown.board);
  if (shown.seats) drawSeats(shown.seats);
  if (recent !== before.recent) find("#recent").replaceChildren(...recent.slice(0, RECENT_ROOMS).map(recentLink));
  if (news !== before.news) announce(news);

  // The focus moves only to a question, or off a control that has just gone.
  if (resigning && !before.resigning) find("#keep").focus();
  else if (focused?.closest("[hidden]")) {
    find(before.resigning && shown.canResign ? "#resign" : "#lead").focus({ preventScroll: true });
  }
}
