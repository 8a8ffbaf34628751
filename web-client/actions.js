// What each control does.
import { field } from "./dom.js";
import { blunderIn } from "./review.js";
import { arrive, go, ownSeat, roomCode } from "./session.js";
import { request } from "./socket.js";
import { notify, state, update } from "./state.js";
import { explain, isMyTurn } from "./words.js";

/** @import {Request} from "./state.js" */

const name = () => field("#name").value;
const variant = () => state.visit.seek?.variant ?? field("[name=variant]:checked").value;

/** @param {string} opponent @param {object} [extras] */
function create(opponent, extras) {
  const [initial, increment] = field("#clock").value.split("+").map(Number);
  const clock = initial ? { initial_ms: initial * 1000, increment_ms: increment * 1000 } : null;
  go({ entry: { type: "create", opponent, variant: variant(), name: name(), clock, ...extras } });
}

/** The token is our own, so a join whose reply is lost can be sent again. @param {string} room */
function joining(room) {
  const token = crypto.getRandomValues(new Uint32Array(8)).join("-").padEnd(22, "-");
  return { entry: { type: "join", room, name: name(), token } };
}

/** Goes to the invite's room, or the one typed in. @param {(room: string) => import("./state.js").Visit} visit */
function goToRoom(visit) {
  const room = state.room?.room ?? roomCode(field("#code").value);
  if (room) return go(visit(room));
  notify("Type a room code, or paste an invite link.");
  field("#code").focus();
}

/** Acts on the game as it is shown, or says why not. Nothing is queued. @param {Request} action */
async function act(action) {
  if (!state.joined) return notify("You are offline. Nothing was sent.");
  const reply = await request({ ...action, game: state.room?.game });
  if (reply.code === "room_not_found") arrive();
  else if (reply.type === "error") notify(explain(reply));
}

/** @param {number} cell */
export async function move(cell) {
  const { room, joined, pending } = state;
  if (!room || pending !== null) return;
  if (joined && isMyTurn(room) && room.legal.includes(cell)) update({ pending: cell, notice: "" });
  await act({ type: "move", cell, ply: room.moves.length });
  if (state.pending === cell) update({ pending: null });
}

/** @param {number} step */
const stepTo = (step) => update({ step: Math.max(0, Math.min(step, state.review?.moves.length ?? 0)) });

async function copy() {
  const link = field("#link");
  link.select();
  try {
    await navigator.clipboard.writeText(link.value);
  } catch {
    // Plain HTTP has no clipboard API.
    link.focus();
    if (!document.execCommand("copy")) return notify("The link is selected, ready for you to copy.");
  }
  notify("Copied.");
}

/** @type {Record<string, () => unknown>} */
export const actions = {
  playFriend: () => create("friend", { mark: field("#mark").value }),
  playComputer: () => create("bot", { mark: field("#mark").value, level: field("#level").value }),
  sameDevice: () => create("self"),
  quickMatch() {
    const seek = { type: "match", variant: variant(), name: name() };
    go({ entry: seek, seek });
  },
  join: () => goToRoom((room) => ownSeat(room) ?? joining(room)),
  joinAsSecond: () => goToRoom(joining),
  watch: () => goToRoom((room) => ({ entry: { type: "watch", room } })),
  leave: () => go({}),

  askToResign: () => update({ resigning: true }),
  keepPlaying: () => update({ resigning: false }),
  resign: () => act({ type: "resign" }),
  claim: () => act({ type: "claim" }),
  newGame: () => act({ type: "new_game" }),
  decline: () => act({ type: "new_game", accept: false }),
  copy,
  share: () =>
    navigator.share({ url: field("#link").value }).catch((error) => (error.name === "AbortError" ? undefined : copy())),

  review: () => go({ fromRoom: true }, `?variant=${state.room?.variant}&moves=${state.room?.moves}`),
  back: () => history.back(),
  first: () => stepTo(0),
  previous: () => stepTo(state.step - 1),
  next: () => stepTo(state.step + 1),
  last: () => stepTo(Infinity),
  showBlunder: () => state.review && stepTo(blunderIn(state.review)),
};
