// Starts the page. An event runs an action, the action updates the one state, and each update runs the one render.
import { render } from "./draw/render.js";
import { listenToInput } from "./input.js";
import { arrive, seatsChanged } from "./navigation.js";
import { lookUp } from "./net/lookups.js";
import { observe, state, update } from "./state.js";

/** How often clocks, countdowns and reactions are drawn again. */
const TICK_MS = 200;

observe(render, lookUp);
listenToInput();
history.scrollRestoration = "manual";
addEventListener("popstate", arrive);
addEventListener("storage", seatsChanged);
document.addEventListener("visibilitychange", () => update({}));
setInterval(() => state.table.room && !document.hidden && update({}), TICK_MS);
arrive();
