// A control that appears, moves or changes its meaning unasked ignores the pointer for a moment, because a finger may
// already be on its way to what was there. Keys always work.
import { findAll } from "./dom.js";

const SETTLING_MS = 500;
/** The squares count as one. `data-key` says what a control acts on. */
const CONTROLS = "#squares, a, button:not([data-cell]), input, select, summary";

/** @type {WeakMap<Element, Animation>} */
const holds = new WeakMap();
let isByHand = false;

/** Marks what `handler` draws as asked for. @template E @param {(event: E) => unknown} handler */
export const byHand = (handler) => (/** @type {E} */ event) => {
  isByHand = true;
  try {
    handler(event);
  } finally {
    isByHand = false;
  }
};

/** An empty animation is the timer, so the wait is counted in frames that are drawn.
 * @param {HTMLElement} control @param {number} ms */
export function hold(control, ms) {
  holds.get(control)?.cancel();
  const timer = control.animate(null, ms);
  holds.set(control, timer);
  control.toggleAttribute("data-fresh", true);
  timer.onfinish = () => control.removeAttribute("data-fresh");
}

/** @param {HTMLElement} control */
function bearing(control) {
  const { x, y, width } = control.getBoundingClientRect();
  return width && `${[x, y, width].map(Math.round)} ${control.dataset.key}`;
}

/** Runs `draw`, and holds each control that it changes. @param {() => void} draw @param {boolean} isAskedFor */
export function guarded(draw, isAskedFor) {
  if (isAskedFor || isByHand) return draw();
  const before = new Map(findAll(CONTROLS).map((control) => [control, bearing(control)]));
  draw();
  const changed = findAll(CONTROLS).filter((control) => bearing(control) && bearing(control) !== before.get(control));
  for (const control of changed) hold(control, SETTLING_MS);
}
