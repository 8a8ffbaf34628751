// Turns clicks, touches, keys and typing into actions, and forgives the slips that hands make.
import { actions, play, stepTo } from "./actions.js";
import { allowSound, askToNotify } from "./draw/attention.js";
import { moveFocus } from "./draw/board.js";
import { find } from "./draw/dom.js";
import { fitName } from "./names.js";
import { notify, state, update } from "./state.js";
import { save } from "./storage.js";
import { SAY } from "./words.js";

/** A second press this soon and this near is the rest of a double click. */
const DOUBLE_PRESS = { ms: 400, pixels: 16 };
/** A finger cannot be sure of hitting anything smaller. */
const FINGER_PIXELS = 44;
/** @type {Record<string, string>} */
const REVIEW_KEYS = { ArrowLeft: "previous", ArrowRight: "next", Home: "first", End: "last" };

/** The latest click that may have put something else under the pointer. @type {MouseEvent | undefined} */
let lastPress;
let isByFinger = false;

/** @param {Event} event */
const controlOf = ({ target }) =>
  /** @type {HTMLElement | null} */ (target instanceof Element ? target.closest("button, a") : null);

/** A click that a key made has no `detail`. @param {MouseEvent} event */
function swallowSecondPress(event) {
  if (!lastPress || event.detail === 0 || event.timeStamp - lastPress.timeStamp > DOUBLE_PRESS.ms) return;
  if (Math.hypot(event.clientX - lastPress.clientX, event.clientY - lastPress.clientY) > DOUBLE_PRESS.pixels) return;
  event.preventDefault();
  event.stopPropagation();
}

/** @param {HTMLElement} square @param {MouseEvent} event */
function pressSquare(square, { detail }) {
  const cell = Number(square.dataset.cell);
  const isClosed = square.hasAttribute("aria-disabled");
  // The first half of this double click played the square, so a refusal would only confuse.
  if (isClosed && detail > 1) return;
  const mightMiss = detail > 0 && isByFinger && square.offsetWidth < FINGER_PIXELS;
  if (mightMiss && state.chosen !== cell && !isClosed) return update({ chosen: cell });
  play(cell);
  // Arrows move between squares while one has the focus. Someone who clicked wants them to go on stepping.
  if (state.review && detail > 0) find("#next").focus({ preventScroll: true });
}

/** @param {MouseEvent} event */
function onClick(event) {
  if (state.settings.alerts) allowSound();
  const control = controlOf(event);
  if (control?.dataset.cell) return pressSquare(control, event);
  const opensElsewhere = control instanceof HTMLAnchorElement && (event.ctrlKey || event.metaKey || event.shiftKey);
  if (!control?.dataset.action || opensElsewhere) return;
  event.preventDefault();
  if (control.hasAttribute("aria-disabled")) return;
  if (event.detail > 0 && !control.closest(".steps")) lastPress = event;
  actions[control.dataset.action](control.dataset);
}

/** Says whether the key did something. @param {KeyboardEvent} event */
function pressKey(event) {
  const { key, target } = event;
  const cell = controlOf(event)?.dataset.cell;
  // A held Enter would go on to press whatever the first press brought into focus.
  if (key === "Enter" && event.repeat) return true;
  if (target instanceof HTMLInputElement && !target.readOnly) {
    const onEnter = target.dataset.enter;
    // At home a name is not enough to say which game is wanted.
    if (key !== "Enter" || event.isComposing || !onEnter || (target.id === "name" && !state.visit.entry)) return false;
    actions[onEnter]({});
  } else if (cell && moveFocus(Number(cell), key)) return true;
  else if (state.review && REVIEW_KEYS[key]) actions[REVIEW_KEYS[key]]({});
  else if (key === "Escape") update({ question: null, chosen: null, tried: [] });
  else return false;
  return true;
}

/** Shows where the square that the pointer or the focus has reached would send the opponent. @param {Event} event */
function aim(event) {
  const square = controlOf(event);
  const counts = event.type === "focusin" ? square?.matches(":focus-visible") : !isByFinger;
  const aimed = counts && square?.dataset.cell ? Number(square.dataset.cell) : null;
  if (aimed !== state.aimed) update({ aimed });
}

/** `maxlength` would count an emoji twice, and cut it in half. @param {HTMLInputElement} input */
function keepNameFitting(input) {
  const [fitted, caret] = [fitName(input.value), input.selectionStart];
  if (fitted === input.value) return;
  input.value = fitted;
  input.setSelectionRange(caret, caret);
}

/** @param {Event} event */
async function onInput(event) {
  const input = /** @type {HTMLInputElement} */ (event.target);
  if (input.id === "step") return stepTo(input.valueAsNumber);
  if (input.matches(".name") && !(/** @type {InputEvent} */ (event).isComposing)) keepNameFitting(input);
  const { setting } = input.dataset;
  if (!setting) return;
  const value = input.type === "checkbox" ? input.checked : input.value;
  save(setting, value);
  update({ settings: { ...state.settings, [setting]: value } });
  if (setting === "alerts" && value) {
    allowSound();
    if (!(await askToNotify())) notify(SAY.soundOnly);
  }
}

export function listenToInput() {
  /** @param {PointerEvent} event */
  const notePointer = ({ pointerType }) => {
    isByFinger = pointerType === "touch";
  };
  addEventListener("pointerdown", notePointer, true);
  addEventListener("pointerover", notePointer, true);
  addEventListener("mousedown", swallowSecondPress, true);
  addEventListener("click", swallowSecondPress, true);
  document.addEventListener("click", onClick);
  document.addEventListener("pointerover", aim);
  document.addEventListener("focusin", (event) => queueMicrotask(() => aim(event)));
  document.addEventListener("input", onInput);
  document.addEventListener("compositionend", onInput);
  document.addEventListener("keydown", (event) => {
    if (!(event.altKey || event.ctrlKey || event.metaKey) && pressKey(event)) event.preventDefault();
  });
}
