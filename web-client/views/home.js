// The home screen: the games, the ways to start, and this browser's rooms.
import { roomQuery } from "../address.js";
import { calledBy } from "../names.js";
import { quickMatchClock } from "../protocol.js";
import { listed } from "../seats.js";
import { ago, clockTerms, roomStage, roomTitle, VARIANTS } from "../words.js";

/**
 * @import {Variant} from "../protocol.js"
 * @import {Seat} from "../seats.js"
 * @import {Settings} from "../storage.js"
 * @import {State} from "../state.js"
 * @import {View} from "./view.js"
 */

/** @param {Settings} settings */
export const chosenVariant = ({ variant }) => /** @type {Variant} */ (variant in VARIANTS ? variant : "recursive");

/** @param {Variant} variant */
const levelsOf = (variant) => ["easy", "medium", "hard", variant === "ultimate" ? "expert" : "perfect"];

/** Whoever chose the strongest level in one variant gets the strongest in another.
 * @param {Settings} settings @param {Variant} variant */
export function chosenLevel({ level }, variant) {
  const levels = levelsOf(variant);
  return levels.includes(level) ? level : levels[levels.length - 1];
}

/** @param {Seat} seat @param {number} now */
function recentRow({ room, summary, missing }, now) {
  const row = { href: roomQuery(room), stage: missing ? "Not found" : "" };
  // The previous release kept no summary.
  if (!summary || !VARIANTS[summary.variant]) return { ...row, title: `Room ${room}` };
  const { variant, score, at, stage, opponent } = summary;
  return {
    ...row,
    title: roomTitle(summary, calledBy(opponent)),
    about: [VARIANTS[variant].title, stage === "waiting" ? room : score.join("–"), ago(now - at)].join(" · "),
    stage: row.stage || roomStage(summary),
    urgent: !missing && (stage === "mine" || stage === "offered"),
  };
}

/** @param {State} state @param {number} now @returns {View} */
export function homeView({ settings, seats, problem }, now) {
  const variant = chosenVariant(settings);
  const recent = listed(seats).map((seat, index) => ({ ...recentRow(seat, now), index }));
  return {
    screen: "home",
    focus: "[name=variant]:checked",
    home: true,
    detail: problem,
    variant,
    level: chosenLevel(settings, variant),
    levels: levelsOf(variant).map((level) => ({ level, title: level[0].toUpperCase() + level.slice(1) })),
    quickTerms: clockTerms(quickMatchClock(variant)),
    needsName: true,
    canEnter: true,
    canJoin: true,
    canWatch: true,
    recent: recent.length > 0 && recent,
  };
}
