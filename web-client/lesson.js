// What a game has to teach, worked out from the server's analysis of each position.
import { moverOf, other } from "./protocol.js";

/**
 * @import {Analysed, Mark, Option} from "./protocol.js"
 *
 * @typedef {object} Choice one move of the game, beside the best that there was
 * @property {number} index counted from 0
 * @property {Mark} by
 * @property {Option} chosen
 * @property {Option} best
 * @property {number} before the mover's chances, from 0 to 1
 * @property {number} after
 *
 * @typedef {{kind: "threw" | "slipped" | "missedBlock" | "hastened" | "swing" | "costliest", choice: Choice}} MovePoint
 * @typedef {{kind: "clean" | "notBehind" | "openingWon" | "bestDefence", side: Mark}} GamePoint
 * @typedef {MovePoint | GamePoint} Point
 */

const RESULT_SCORES = { loss: 0, draw: 0.5, win: 1 };

/** @param {Option} option */
export const scoreOf = ({ result, score }) => (result ? RESULT_SCORES[result] : (score ?? 0.5));

/** Among equal results, the quicker win and the slower loss are better. @param {Option} option */
const haste = ({ result, plies }) => (result === "win" ? -1 : result === "loss" ? 1 : 0) * (plies ?? 0);

/** Above zero if `one` is the better move. @param {Option} one @param {Option} another */
export const compare = (one, another) => scoreOf(one) - scoreOf(another) || haste(one) - haste(another);

/** The first of those that `measure` puts highest. @template T @param {T[]} all @param {(one: T) => number} measure */
const most = (all, measure) => [...all].sort((a, b) => measure(b) - measure(a)).at(0);

/** @param {Option[]} options */
export const bestOf = (options) => [...options].sort((a, b) => compare(b, a))[0];

/** What `mark` can expect from a position, from 0 to 1. @param {Analysed} position @param {Mark} mark */
export function chances({ outcome, options, turn }, mark) {
  if (outcome) return outcome.winner ? Number(outcome.winner === mark) : 0.5;
  const score = scoreOf(bestOf(options));
  return turn === mark ? score : 1 - score;
}

/** @param {number[]} moves @param {Analysed[]} positions @returns {Choice[]} */
const choicesIn = (moves, positions) =>
  moves.map((cell, index) => {
    const { options } = positions[index];
    const by = moverOf(index);
    return {
      index,
      by,
      chosen: /** @type {Option} */ (options.find((option) => option.cell === cell)),
      best: bestOf(options),
      before: chances(positions[index], by),
      after: chances(positions[index + 1], by),
    };
  });

/** @param {Choice} choice */
const cost = ({ before, after }) => before - after;

/** For a side that never had a chance: how it could have lasted longer.
 * @param {Choice[]} own @param {Analysed[]} positions @param {Mark} side @returns {Point} */
function defence(own, positions, side) {
  const hasty = own.filter(({ best, chosen }) => compare(best, chosen) > 0);
  const unblocked = hasty.find(({ index, best }) =>
    positions[index + 1].options.some(
      ({ cell, result, plies }) => cell === best.cell && result === "win" && plies === 1,
    ),
  );
  if (unblocked) return { kind: "missedBlock", choice: unblocked };
  const choice = most(hasty, ({ best, chosen }) => haste(best) - haste(chosen));
  return choice ? { kind: "hastened", choice } : { kind: "bestDefence", side };
}

/** @param {Choice[]} choices @param {Analysed[]} positions @param {Mark | null} loser @returns {Point[]} */
function solvedPoints(choices, positions, loser) {
  const own = choices.filter(({ by }) => !loser || by === loser);
  const choice = own.filter((choice) => cost(choice) > 0).at(-1);
  if (choice) return [{ kind: loser ? "threw" : "slipped", choice }];
  if (!loser) return [{ kind: "clean", side: "X" }];
  return [{ kind: "openingWon", side: other(loser) }, ...(own.length > 0 ? [defence(own, positions, loser)] : [])];
}

/** @param {Choice[]} choices @param {Mark | null} loser @returns {Point[]} */
function estimatedPoints(choices, loser) {
  const costly = choices.filter((choice) => cost(choice) > 0);
  const swing = most(costly, cost);
  const losers = costly.filter(({ by }) => by === loser);
  const costliest = most(losers, cost);
  if (!swing) return [];
  /** @type {Point[]} */
  const points = [{ kind: "swing", choice: swing }];
  return costliest && costliest !== swing ? [...points, { kind: "costliest", choice: costliest }] : points;
}

/**
 * The points to make about a game, of which the last that names a move names the one that mattered most.
 * @param {number[]} moves @param {Analysed[]} positions one more than there are moves
 * @param {Mark | null | undefined} winner null for a draw, and undefined if the game has not ended
 * @returns {Point[]}
 */
export function lessonOf(moves, positions, winner) {
  const choices = choicesIn(moves, positions);
  const isSolved = !positions[0].boards;
  const forX = chances(positions[moves.length], "X");
  const behind = forX === 0.5 ? null : forX < 0.5 ? "X" : "O";
  // Someone who lost by the clock or by leaving, with the board in their favour or level, lost by no move.
  if (winner && behind !== other(winner)) {
    return [{ kind: "notBehind", side: other(winner) }, ...(isSolved ? [] : estimatedPoints(choices, null))];
  }
  return isSolved ? solvedPoints(choices, positions, behind) : estimatedPoints(choices, winner ? behind : null);
}
