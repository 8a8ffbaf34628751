// Wires the browser's events to actions, and the state to the render.
import { actions, move } from "./actions.js";
import { moveFocus } from "./board.js";
import { field, find } from "./dom.js";
import { render } from "./render.js";
import { arrive, go, onDrop, onOpen, onState } from "./session.js";
import { stayConnected } from "./socket.js";
import { observe, state, update } from "./state.js";
import { load, save } from "./storage.js";

const NAME_CODE_POINTS = 32;
const TICK_MS = 200;
/** @type {Record<string, string>} */
const REVIEW_KEYS = { ArrowLeft: "previous", ArrowRight: "next", Home: "first", End: "last" };

/** The data of the control that an event came from. @param {Event} event */
function dataOf({ target }) {
  const control = target instanceof Element && target.closest("button, a");
  return control instanceof HTMLElement ? control.dataset : {};
}

document.addEventListener("click", (event) => {
  const { cell, action, recent } = dataOf(event);
  if (event.ctrlKey || event.metaKey || !(cell || action || recent)) return;
  event.preventDefault();
  if (cell) move(Number(cell));
  else if (action) actions[action]();
  else {
    const { room, token } = state.recent[Number(recent)];
    go({ entry: { type: "resume", room, token } });
  }
});

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target instanceof HTMLInputElement) return;
  const { key } = event;
  const { cell } = dataOf(event);
  if (state.review && REVIEW_KEYS[key]) actions[REVIEW_KEYS[key]]();
  else if (key === "Escape") actions.keepPlaying();
  else if (!cell || !moveFocus(Number(cell), key)) return;
  event.preventDefault();
});

find("#join").addEventListener("submit", (event) => {
  event.preventDefault();
  actions.join();
});

const name = field("#name");
name.value = `${load("name") ?? ""}`;
name.addEventListener("input", () => {
  // maxlength would count an emoji twice.
  const allowed = [...name.value.replace(/\p{Cc}/gu, " ")].slice(0, NAME_CODE_POINTS).join("");
  if (allowed !== name.value) name.value = allowed;
  save("name", allowed);
});

observe(render);
addEventListener("popstate", arrive);
arrive();
stayConnected({ onOpen, onDrop, onState });
setInterval(() => state.room?.outcome === null && update({}), TICK_MS); // For clocks and countdowns.
