// From the state to what is shown. A key that a screen leaves out is hidden or empty.
import { reviewView } from "./review.js";
import { counted, isMark, isMyTurn, minutes, other, result, wisherIn } from "./words.js";

/**
 * @import {Mark, Room, State} from "./state.js"
 * @typedef {{name: string, note: string, clock: string, active: boolean, away: boolean, hurry: boolean}} SeatView
 * @typedef {{board?: import("./board.js").BoardView, seats?: Record<Mark, SeatView>, [key: string]: unknown}} View
 */

const LONELY_MS = 5000;
const HURRY_MS = 10_000;
const RECONNECTING = { host: "", headline: "Reconnecting…", detail: "You are offline. This page keeps trying." };

/** @param {State} state @param {number} now @returns {View} */
export function view(state, now) {
  const { visit, room, review, problem } = state;
  if (state.reviewing) {
    const shown = review ? reviewView(review, state.step) : { headline: "Analysing…" };
    return { screen: "review", canLeave: true, fromRoom: visit.fromRoom, ...shown };
  }
  if (!visit.entry) {
    const recent = state.recent.length;
    return { screen: "home", home: true, lobby: true, twist: true, canJoin: true, recent, detail: problem };
  }
  const shown = room ? roomView(state, room, now - state.receivedAt) : { screen: "waiting", headline: "Connecting…" };
  const lost = state.offline || (room && !state.joined);
  return { ...shown, canLeave: true, ...(lost && RECONNECTING) };
}

/** @param {State} state @param {Room} room @param {number} elapsed since the server sent `room` @returns {View} */
function roomView(state, room, elapsed) {
  if (state.visit.invited) return inviteView(room);
  const stageView = room.status === "waiting" ? waitingView : gameView;
  return { ...tableView(state, room, elapsed), ...stageView(state, room, elapsed) };
}

/** @param {Room} room @returns {View} */
function inviteView({ status, players, variant, clock }) {
  const invite = { screen: "invite", lobby: true, twist: variant === "recursive" };
  if (status !== "waiting") return { ...invite, headline: "This room is full", detail: "You can still watch." };
  const free = players.X ? "O" : "X";
  return {
    ...invite,
    canJoin: true,
    host: players[other(free)]?.name ?? "Someone",
    headline: " is waiting",
    detail: `Join as ${free} in a ${variant} game${clock ? `, with ${minutes(clock.X)} on each clock` : ""}.`,
  };
}

/** The seats and the board. @param {State} state @param {Room} room @param {number} elapsed @returns {View} */
function tableView({ pending, joined }, room, elapsed) {
  return {
    seats: { X: seatView(room, "X", elapsed), O: seatView(room, "O", elapsed) },
    board: {
      ...room,
      pending,
      last: room.moves.at(-1),
      doomed: room.next_to_vanish,
      playable: isMyTurn(room) && pending === null ? room.legal : [],
    },
    myTurn: joined && isMyTurn(room) && room.you !== "both",
  };
}

/** @param {Room} room @param {Mark} mark @param {number} elapsed @returns {SeatView} */
function seatView({ players, clock, turn, you }, mark, elapsed) {
  const player = players[mark];
  const left = clock ? clock[mark] - (clock.running === mark ? elapsed : 0) : Infinity;
  const away = player?.connected === false;
  const presence = you === mark ? "you" : away ? "away" : (player?.bot ?? (you !== "both" && "here"));
  return {
    name: player ? (player.name ?? (player.bot ? "Computer" : `Player ${mark}`)) : "Free seat",
    note: player ? [presence, counted(player.wins, "win")].filter(Boolean).join(" · ") : "",
    clock: clock ? minutes(left) : "",
    active: turn === mark,
    away: away || !player,
    hurry: left < HURRY_MS,
  };
}

/** @param {State} state @param {Room} room @param {number} elapsed @returns {View} */
function waitingView({ visit }, { room, you }, elapsed) {
  const screen = "waiting";
  if (you === "spectator") return { screen, headline: "Waiting for a player", detail: "You are watching." };
  if (visit.seek) {
    return {
      screen,
      headline: "Finding an opponent",
      detail: "Waiting for the next to arrive.",
      lonely: elapsed > LONELY_MS,
    };
  }
  return {
    screen,
    headline: "Waiting for a friend",
    detail: "This is your room. Send the invite.",
    code: room,
    link: new URL(`?room=${room}`, location.href).href,
    linkLabel: "Invite link",
    ownInvite: visit.reopened,
  };
}

/** @param {State} state @param {Room} room @param {number} elapsed @returns {View} */
function gameView({ resigning, joined }, room, elapsed) {
  const { you, turn, outcome, players, game, draws } = room;
  const legend = room.variant === "recursive" ? "Marks vanish in numbered order" : "Classic rules";
  const seated = you !== "spectator";
  const grace = joined && isMark(you) ? players[other(you)]?.grace_ms : null;
  const wisher = wisherIn(room);
  const role = isMark(you) ? `You are ${you}.` : seated ? "Take turns on this device." : "You are watching.";
  return {
    screen: "game",
    headline: turn === you ? "Your turn" : `${turn}'s turn`,
    detail: role,
    ...(outcome && result(outcome, you)),
    ...(typeof grace === "number" && {
      away: `Your opponent is away. You can claim the game ${grace > elapsed ? `in ${minutes(grace - elapsed)}` : "now"}.`,
      cannotClaim: grace > elapsed,
    }),
    ...(wisher && {
      wish: wisher === you ? "You asked for a new game." : `${wisher} wants a new game.`,
      refusal: seated && (wisher === you ? "Withdraw" : "Decline"),
    }),
    resigning: resigning && `Give up this game as ${isMark(you) ? you : turn}?`,
    canRestart: seated,
    urgeRestart: wisher ? wisher !== you : outcome,
    canResign: seated && !outcome && !resigning,
    canReview: outcome,
    caption: [`Game ${game}`, draws && counted(draws, "draw"), legend].filter(Boolean).join(" · "),
  };
}
