// What each control does. index.html names an action in `data-action`, and it is given the control's other data.
import { playing } from "./playing.js";
import { reviewing } from "./reviewing.js";
import { sharing } from "./sharing.js";
import { starting } from "./starting.js";
import { tournaments } from "./tournaments.js";

/** @typedef {Record<string, (data: DOMStringMap) => unknown>} Actions */

/** @type {Actions} */
export const actions = { ...starting, ...playing, ...reviewing, ...sharing, ...tournaments };
