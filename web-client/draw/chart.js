// Each side's chances over a game: X's share of the height from below, and O's from above.
import { field, find, setAttributes } from "./dom.js";

/** @param {import("../views/view.js").View} view */
export function drawChart({ chart, step, steps, keyStep }) {
  if (!chart) return;
  // The picture is a square of side 1, stretched to fit.
  const across = (/** @type {number} */ index) => index / Math.max(Number(steps), 1);
  const points = chart.map((forX, index) => `L${across(index)},${1 - forX}`).join("");
  const end = across(Math.max(chart.length - 1, 0));
  const keyMove = typeof keyStep === "number" && `M${across(keyStep)},0V1H${across(keyStep + 1)}V0Z`;
  setAttributes(find("#chart .for-x"), { d: `M0,1${points}L${end},1Z` });
  setAttributes(find("#chart .for-o"), { d: `M0,0${points}L${end},0Z` });
  setAttributes(find("#chart .key"), { d: keyMove });
  setAttributes(find("#chart .now"), { d: `M${across(Number(step))},0V1` });
  field("#step").value = `${step}`;
}
