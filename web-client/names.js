// Players' names: what may be typed, and how one is set in a sentence.

/** @import {Mark, Players} from "./protocol.js" */

const MAX_CODE_POINTS = 32;

/** Cuts a name to the server's limit, at its end and between whole characters. @param {string} typed */
export function fitName(typed) {
  const name = typed.replace(/\p{Cc}/gu, " ").replace(/\p{Cs}/gu, "");
  if ([...name].length <= MAX_CODE_POINTS) return name;
  let fitted = "";
  for (const { segment } of new Intl.Segmenter().segment(name)) {
    if ([...(fitted + segment)].length > MAX_CODE_POINTS) break;
    fitted += segment;
  }
  return fitted;
}

/** What a player is called, if anything. @param {Players[Mark]} player */
export function calledBy(player) {
  if (player?.bot) return "Computer";
  // An older server in the same cluster passes on characters that reorder the text around a name.
  const name = player?.name?.replace(/[\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, "") ?? "";
  if (!/[^\s\p{Default_Ignorable_Code_Point}]/u.test(name)) return null;
  // Scripts from Hebrew onwards include those written right to left, which would take nearby words with them.
  return /[\u0590-\u{10ffff}]/u.test(name) ? `\u2068${name}\u2069` : name;
}

/** What sentences call each player: a name, or else the mark. @param {Players} players @returns {Record<Mark, string>} */
export function namesOf(players) {
  const [X, O] = [calledBy(players.X) ?? "X", calledBy(players.O) ?? "O"];
  return X === O ? { X: `${X} (X)`, O: `${O} (O)` } : { X, O };
}
