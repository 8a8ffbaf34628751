// Players' names: what may be typed, and how one is set in a sentence.
import { MARKS } from "./protocol.js";

/** @import {Entrant, Mark, Players} from "./protocol.js" */

const MAX_CODE_POINTS = 32;
/** Sentences have room for two names of this length. */
const LONGEST_IN_A_SENTENCE = 20;
/** A flag, or a character with all that is joined to it. Firefox 115 has no `Intl.Segmenter`. */
const CHARACTER = /\p{RI}{2}|.(?:\p{M}|\p{EMod}|[\u{e0020}-\u{e007f}]|\u200d.?)*/gsu;

/** Cuts a name to the server's limit, at its end and between whole characters. @param {string} typed */
export function fitName(typed) {
  const name = typed.replace(/\p{Cc}/gu, " ").replace(/\p{Cs}/gu, "");
  let fitted = "";
  for (const character of name.match(CHARACTER) ?? []) {
    if ([...(fitted + character)].length > MAX_CODE_POINTS) break;
    fitted += character;
  }
  return fitted;
}

/** What a player is called, if anything. @param {{name: string | null, bot?: string | null} | null} player */
export function calledBy(player, limit = MAX_CODE_POINTS) {
  if (player?.bot) return "Computer";
  // An older server in the same cluster passes on characters that reorder the text around a name.
  const whole = player?.name?.replace(/[\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, "") ?? "";
  if (!/[^\s\p{Default_Ignorable_Code_Point}]/u.test(whole)) return null;
  const characters = whole.match(CHARACTER) ?? [];
  const name = characters.length > limit ? `${characters.slice(0, limit - 1).join("")}…` : whole;
  // Scripts from Hebrew onwards include those written right to left, which would take nearby words with them.
  return /[\u0590-\u{10ffff}]/u.test(whole) ? `\u2068${name}\u2069` : name;
}

/** What sentences call each player: a name, or else the mark. @param {Players} players @returns {Record<Mark, string>} */
export function namesOf(players) {
  const [X, O] = MARKS.map((mark) => calledBy(players[mark], LONGEST_IN_A_SENTENCE) ?? mark);
  return X === O ? { X: `${X} (X)`, O: `${O} (O)` } : { X, O };
}

/** Gives what each entrant is called. A name that is missing or shared, or looks numbered, gets the entrant's number.
 * @param {Entrant[]} entrants @returns {(entrant: Entrant) => string} */
export function entrantNames(entrants) {
  const likeness = (/** @type {Entrant} */ { name }) => name?.normalize("NFKC").toLowerCase();
  const all = entrants.map(likeness);
  return (entrant) => {
    const [name, like] = [calledBy(entrant), likeness(entrant)];
    const isOwn = name && !name.includes("#") && all.indexOf(like) === all.lastIndexOf(like);
    return isOwn ? name : `${name ?? "Player"} #${entrant.entrant}`;
  };
}
