// A game, move by move, with the server's analysis of each position.
import { state, update } from "./state.js";
import { played, result, SQUARES, worth } from "./words.js";

/** @import {Option, Review} from "./state.js" */

const VALUE = { loss: 0, draw: 1, win: 2 };

/** @param {URLSearchParams} query */
export async function loadReview(query) {
  const { visit } = state;
  const answer = await fetch(`api/analysis?${query}`)
    .then((response) => response.json())
    .catch(() => ({ message: "the server did not answer" }));
  if (visit !== state.visit) return;
  if (!answer.positions) return update({ reviewing: false, problem: `That game cannot be shown: ${answer.message}.` });
  update({ review: { ...answer, moves: (query.get("moves")?.match(/\d+/g) ?? []).map(Number) } });
}

/** The move played from a position, and the best that there was. @param {Review} review @param {number} step */
function choice({ positions, moves }, step) {
  const { options } = positions[step];
  const chosen = /** @type {Option} */ (options.find(({ cell }) => cell === moves[step]));
  const best = options.reduce((best, next) => (VALUE[next.result] > VALUE[best.result] ? next : best), chosen);
  return { chosen, best };
}

/** The step before the last move that gave away a better result, or -1. @param {Review} review */
export function blunderIn(review) {
  const choices = review.moves.map((_, step) => choice(review, step));
  return choices.map(({ chosen, best }) => chosen !== best).lastIndexOf(true);
}

/** @param {Review} review @param {number} step */
function verdict(review, step) {
  if (step < 0) return "No move threw this game.";
  const { chosen, best } = choice(review, step);
  return (
    `Move ${step + 1} threw the game: ${review.positions[step].turn} played ${SQUARES[chosen.cell]}, ` +
    `which ${worth(chosen)}, when ${SQUARES[best.cell]} ${worth(best)}.`
  );
}

/** @param {Review} review @param {number} step @returns {import("./view.js").View} */
export function reviewView(review, step) {
  const { variant, moves, positions } = review;
  const position = positions[step];
  const blunder = blunderIn(review);
  const ending = position.outcome && result(position.outcome);
  const coming = ending ? `${ending.headline}.` : `${position.turn} to move.`;
  return {
    headline: `Move ${step} of ${moves.length}`,
    detail: step > 0 ? `${played(position, moves[step - 1])} ${coming}` : coming,
    verdict: verdict(review, blunder),
    blunder: blunder >= 0,
    link: new URL(`?variant=${variant}&moves=${moves}`, location.href).href,
    linkLabel: "Link to this game",
    caption: "Each free square shows where best play leads, counting both sides' moves. Step with ← and →.",
    board: {
      ...position,
      variant,
      last: moves[step - 1],
      doomed: positions[step + 1]?.vanished,
      blunder: step === blunder ? moves[step] : null,
    },
  };
}
