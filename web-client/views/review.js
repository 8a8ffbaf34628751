// A game, move by move, with the server's analysis of each position and what there is to learn.
import { absolute, gameQuery } from "../address.js";
import { chances, lessonOf } from "../lesson.js";
import { marksVanishIn, moverOf } from "../protocol.js";
import * as words from "../words.js";
import { SAY } from "../words.js";

/**
 * @import {GameLink} from "../address.js"
 * @import {Analysed, Position} from "../protocol.js"
 * @import {State} from "../state.js"
 * @import {View} from "./view.js"
 */

const NAMELESS = { X: "X", O: "O" };

/** The positions along `moves`, as far as they have been analysed. @param {State} state @param {number[]} moves */
function analysedAlong({ positions }, moves) {
  const found = [];
  while (found.length <= moves.length && positions[`${moves.slice(0, found.length)}`]) {
    found.push(positions[`${moves.slice(0, found.length)}`]);
  }
  return found;
}

/** What can be drawn before the server has answered. In ultimate nothing vanishes, so that is every mark.
 * @param {GameLink} game @param {number[]} line @param {Analysed} [nearest] @returns {Position} */
function provisional({ variant }, line, nearest) {
  const blank = { board: Array(9).fill(null), queue: [], turn: null, vanished: null, outcome: null };
  if (variant !== "ultimate") return nearest ?? blank;
  const board = Array.from({ length: 81 }, (_, cell) => (line.includes(cell) ? moverOf(line.indexOf(cell)) : null));
  return { ...blank, board, boards: nearest?.boards ?? blank.board };
}

/** The game's end and its lesson, once every position has been analysed. @param {State} state @param {GameLink} game */
export function conclusion(state, game) {
  const positions = analysedAlong(state, game.moves);
  if (positions.length <= game.moves.length) return null;
  const outcome = positions[game.moves.length].outcome ?? game.outcome;
  const points = lessonOf(game.moves, positions, outcome?.winner);
  const keyMove = points.flatMap((point) => ("choice" in point ? [point.choice] : [])).at(-1);
  return { outcome, points, keyMove };
}

/** @param {State} state @param {GameLink} game @param {number[]} line @param {Analysed} [position] @returns {View} */
function statusView({ step, tried, pointing, stalled, visit, chosen }, game, line, position) {
  const names = visit.names ?? NAMELESS;
  const headline = tried.length > 0 ? SAY.tryingLine : words.moveOf(pointing ? step + 1 : step, game.moves.length);
  if (!position) return { headline, detail: SAY[stalled || "analysing"] };
  if (chosen !== null) return { headline, detail: words.tapAgain(words.squareName(chosen, position)) };
  const [mover, next] = [moverOf(line.length + 1), moverOf(line.length)];
  if (pointing)
    return { headline, detail: words.aboutToPlay(names[next], words.squareName(game.moves[step], position)) };

  const isAtEnd = tried.length === 0 && step === game.moves.length;
  const outcome = position.outcome ?? (isAtEnd && game.outcome);
  const past = line.length > 0 ? words.played(position, line[line.length - 1], mover, names[mover]) : "";
  const coming = outcome ? words.ending(outcome, names, game.variant) : words.toMove(names[next]);
  return { headline, detail: `${past} ${coming}`.trim() };
}

/** @param {State} state @param {GameLink} game @returns {View} */
export function reviewView(state, game) {
  const { step, tried, stalled, visit } = state;
  const { variant, moves } = game;
  const names = visit.names ?? NAMELESS;
  const analysed = analysedAlong(state, moves);
  const line = [...moves.slice(0, step), ...tried];
  const position = state.positions[`${line}`];
  const found = conclusion(state, game);
  const outcome = found ? found.outcome : game.outcome;
  const isOnGame = tried.length === 0;
  const keyMove = isOnGame && found?.keyMove?.index === step ? found.keyMove : undefined;
  const open = position?.options.map(({ cell }) => cell) ?? [];
  return {
    screen: "review",
    focus: "#next",
    reviewing: true,
    ...statusView(state, game, line, position),
    atStart: line.length === 0,
    atEnd: !isOnGame || step === moves.length,
    trying: !isOnGame,
    analysing: !found && SAY[stalled || "analysing"],
    progress: analysed.length / (moves.length + 1),
    ending: outcome ? words.ending(outcome, names, variant) : found && SAY.unfinished,
    lesson: found?.points.map((point) => words.lessonPoint(point, names, analysed[0])).join(" "),
    hasKeyMove: found?.keyMove,
    chart: analysed.map((each) => chances(each, "X")),
    step,
    steps: moves.length,
    keyStep: found?.keyMove?.index,
    forX: position && words.chancesOf(names.X, chances(position, "X")),
    forO: position && words.chancesOf(names.O, chances(position, "O")),
    legend: variant === "ultimate" ? SAY.estimatedLegend : SAY.solvedLegend,
    gameLink: absolute(gameQuery(game)),
    board: {
      position: position ?? provisional(game, line, analysedAlong(state, line).at(-1)),
      numbered: marksVanishIn(variant),
      last: line.at(-1),
      doomed: isOnGame ? analysed[step + 1]?.vanished : null,
      ghost: keyMove?.chosen.cell,
      ghostIs: "played next",
      aimed: state.chosen ?? state.aimed,
      chosen: state.chosen,
      legal: open,
      playable: open,
      options: position?.options,
    },
  };
}
