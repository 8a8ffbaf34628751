// What each control does. index.html names an action in `data-action`, and it is given the control's other data.
import { gameQuery, roomCode, seatToken } from "./address.js";
import { field } from "./draw/dom.js";
import { fitName, namesOf } from "./names.js";
import { go, returnTo, shownSession, whereabouts } from "./navigation.js";
import { hasMoved, isMyTurn, opponentIn } from "./protocol.js";
import { listed, seatIn } from "./seats.js";
import { notify, state, update } from "./state.js";
import { chosenLevel, chosenVariant } from "./views/home.js";
import { conclusion } from "./views/review.js";
import { refusal, SAY } from "./words.js";

/**
 * @import {Players, Request, TimeControl, Variant} from "./protocol.js"
 * @import {GameLink} from "./address.js"
 * @import {Visit} from "./state.js"
 * @typedef {Record<string, (data: DOMStringMap) => unknown>} Actions
 */

const myName = () => fitName(state.settings.name);

/** Reads a clock's setting, in seconds: "60+2" has an increment, and "30/move" is for each move.
 * @param {string} setting @returns {TimeControl | undefined} */
function timeControl(setting) {
  const [, initial, increment] = /^(\d+)(?:\+(\d+)|\/move)$/.exec(setting) ?? [];
  if (!initial) return undefined;
  const kind = increment ? { increment_ms: 1000 * Number(increment) } : { per_move: true };
  return { initial_ms: 1000 * Number(initial), ...kind };
}

/** @param {string} opponent @param {object} terms @returns {Request} */
const creating = (opponent, terms) => ({
  type: "create",
  opponent,
  variant: chosenVariant(state.settings),
  name: myName(),
  ...terms,
});

/** The token is our own, so a join whose reply is lost can be sent again. @param {string} room @param {string} name */
function joining(room, name) {
  const token = crypto.getRandomValues(new Uint32Array(8)).join("-").padEnd(22, "-");
  return { type: "join", room, name, token };
}

/** @param {Variant} variant */
function seek(variant) {
  const request = { type: "match", variant, name: myName() };
  go({ entry: request, seek: request });
}

/** Goes to the invite's room, or to the one that was typed in. @param {(room: string) => Visit} visitTo */
function enterRoom(visitTo) {
  const typed = field("#code").value;
  const room = state.table.room?.room ?? roomCode(typed);
  const token = seatToken(typed);
  if (room) return go(token ? returnTo({ room, token }) : visitTo(room));
  notify(SAY.needCode);
  field("#code").focus();
}

/** @type {Actions} */
const starting = {
  playFriend() {
    const clock = timeControl(state.settings.friendClock);
    const pace = clock ? { clock } : { correspondence: true };
    go({ entry: creating("friend", { mark: state.settings.friendMark, ...pace }) });
  },
  playComputer() {
    const { settings, visit } = state;
    const variant = visit.seek?.variant ?? chosenVariant(settings);
    const clock = visit.seek ? undefined : timeControl(settings.computerClock);
    const entry = creating("bot", {
      variant,
      level: chosenLevel(settings, variant),
      mark: settings.computerMark,
      clock,
    });
    go(visit.seek ? { ...whereabouts(), aside: entry } : { entry });
  },
  sameDevice: () => go({ entry: creating("self", { clock: timeControl(state.settings.deviceClock) }) }),
  quickMatch: ({ variant }) =>
    seek(/** @type {Variant} */ (variant) ?? state.table.room?.variant ?? chosenVariant(state.settings)),
  stopSeeking: () => go({ entry: state.visit.aside }),
  join: () =>
    enterRoom((room) => {
      const seat = seatIn(room);
      return seat ? { ...returnTo(seat), reopened: true } : { entry: joining(room, myName()) };
    }),
  joinAsSecond: () => enterRoom((room) => ({ entry: joining(room, fitName(field("#second").value)), second: true })),
  watch: () => enterRoom((room) => ({ entry: { type: "watch", room } })),
  openRecent: ({ index }) => go(returnTo(listed(state.seats)[Number(index)])),
  leave: () => go({}),
};

/** Acts on the game as it is shown, or says why not. Nothing is queued. @param {Request} action */
async function act(action) {
  if (!state.table.live) return notify(SAY.notSent);
  const reply = await shownSession().act(action);
  if (reply.type === "error") notify(refusal(reply));
}

/** The guard that ties a request to the game on show. */
const thisGame = () => ({ game: state.table.room?.game });

/** The guards that tie a request to the position on show. */
const thisPosition = () => ({ ...thisGame(), ply: state.table.room?.moves.length, undos: state.table.room?.undos });

/** @param {number} cell */
async function move(cell) {
  const { room, live } = state.table;
  if (!room || state.pending !== null) return;
  const isLikely = live && isMyTurn(room) && room.legal.includes(cell);
  update({ chosen: null, ...(isLikely && { pending: cell, notice: null }) });
  await act({ type: "move", cell, ...thisPosition() });
  if (state.pending === cell) update({ pending: null });
}

/** @param {boolean} accept */
function answer(accept) {
  const kind = state.table.offer?.kind;
  if (kind) act({ type: kind, accept, ...(kind === "undo" && accept ? thisPosition() : thisGame()) });
}

/** @type {Actions} */
const playing = {
  askToResign: () => update({ question: "resign" }),
  keepPlaying: () => update({ question: null }),
  resign: () => act({ type: "resign", ...thisGame() }),
  claim: () => act({ type: "claim", ...thisGame() }),
  newGame() {
    const { room } = state.table;
    // With nobody else to agree, the game would be gone at once.
    const isWipe = room && !room.outcome && hasMoved(room) && (room.you === "both" || opponentIn(room)?.bot);
    if (isWipe && !state.question) update({ question: "restart" });
    else act({ type: "new_game", ...thisGame() });
  },
  undo: () => act({ type: "undo", ...thisGame(), undos: state.table.room?.undos }),
  accept: () => answer(true),
  decline: () => answer(false),
  react: ({ reaction }) => act({ type: "react", reaction }),
  pastGames: () => go({ ...whereabouts(), screen: "games", from: "room" }),
  moveSeat: () => go({ ...whereabouts(), screen: "device", from: "room" }),
  back: () => history.back(),
};

/** @param {GameLink & {players: Players}} game @param {Visit["from"]} from */
const review = (game, from) => go({ ...whereabouts(), from, names: namesOf(game.players) }, gameQuery(game));

/** @param {number} step */
export function stepTo(step, pointing = false) {
  const last = state.review?.moves.length ?? 0;
  update({ step: Math.max(0, Math.min(step, last)), tried: [], pointing, chosen: null });
}

/** The position that the review is showing, if it has been analysed. */
const reviewed = () => state.positions[`${[...(state.review?.moves.slice(0, state.step) ?? []), ...state.tried]}`];

/** @param {number} cell */
function tryMove(cell) {
  const { review, step, tried } = state;
  if (!reviewed()?.options.some((option) => option.cell === cell)) return;
  if (tried.length === 0 && review?.moves[step] === cell) stepTo(step + 1);
  else update({ tried: [...tried, cell], pointing: false, chosen: null });
}

/** @type {Actions} */
const reviewing = {
  review: () => state.table.room && review(state.table.room, "room"),
  reviewPast({ game }) {
    const past = state.pastGames?.find((each) => `${each.game}` === game);
    if (past) review(past, "games");
  },
  first: () => stepTo(0),
  previous: () => (state.tried.length > 0 ? update({ tried: state.tried.slice(0, -1) }) : stepTo(state.step - 1)),
  next: () => state.tried.length === 0 && stepTo(state.step + 1),
  last: () => stepTo(Infinity),
  returnToGame: () => stepTo(state.step),
  showKeyMove() {
    if (state.review) stepTo(conclusion(state, state.review)?.keyMove?.index ?? 0, true);
    scrollTo(0, 0);
  },
};

/** @param {string} [id] of the field that holds the link */
async function copy(id) {
  const link = field(`#${id}`);
  try {
    await navigator.clipboard.writeText(link.value);
  } catch {
    // Plain HTTP has no clipboard API.
    const pressed = /** @type {HTMLElement} */ (document.activeElement);
    link.focus();
    link.select();
    if (!document.execCommand("copy")) return notify(SAY.selected);
    pressed.focus();
  }
  notify(SAY.copied);
}

/** @type {Actions} */
export const actions = {
  ...starting,
  ...playing,
  ...reviewing,
  copy: (data) => copy(data.copy),
  share: () =>
    navigator
      .share({ title: SAY.title, text: SAY.shareText, url: field("#invite").value })
      .catch((error) => (error.name === "AbortError" ? undefined : copy("invite"))),
};

/** @param {number} cell */
export const play = (cell) => (state.review ? tryMove(cell) : move(cell));
