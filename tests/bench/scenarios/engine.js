// How well the bots of ultimate play, and what they cost. See docs/engine.md.
import { fixed, KIB, spread, table } from "../figures.js";

/** @typedef {{ players: [string, string], games: number, divisor?: number, variant?: string }} Pairing */

const LONGEST_MATCH_SECONDS = 3600;
const REVIEWS = 7;

/** @type {Pairing[]} */
const QUICK_MATCHES = [
  { players: ["medium", "easy"], games: 1000 },
  { players: ["hard", "medium"], games: 1000 },
  { players: ["expert", "hard"], games: 20 },
  { players: ["expert", "baseline"], games: 100, divisor: 20 },
];

/** The JSON that one command of `ttt-engine` prints. */
async function ask(rig, command) {
  const [line] = await rig.engine(command).readLine(/.+/, LONGEST_MATCH_SECONDS);
  return JSON.parse(line);
}

/** A win scores 1 and a draw half. The error is the standard error of the mean. @param {Pairing} pairing */
async function playMatch(rig, pairing) {
  const { players, games, divisor = 1, variant = "ultimate" } = pairing;
  const match = await ask(rig, ["match", ...players, "--games", games, "--divide-work", divisor, "--variant", variant]);
  const score = (match.wins + match.draws / 2) / games;
  const variance = (match.wins + match.draws / 4) / games - score ** 2;
  return { ...pairing, ...match, score: score * 100, error: Math.sqrt(variance / (games - 1)) * 100 };
}

const titleOf = ({ players, divisor }) =>
  `\`${players[0]}\` against \`${players[1]}\`${divisor ? `, each with 1/${divisor} of its work` : ""}`;

const millisecondsPerMove = (effort) => (effort.cpu_s / effort.moves) * 1000;

function rowOf(match) {
  const ofBoth = (figure) => match.efforts.map(figure).join(" / ");
  return {
    match: titleOf(match),
    "won, drawn, lost": [match.wins, match.draws, match.losses].join(", "),
    score: `${fixed(match.score, 1)}% ± ${fixed(match.error, 1)}`,
    "CPU ms a move": ofBoth((effort) => Number(millisecondsPerMove(effort).toPrecision(2))),
    "thousand playouts a second": ofBoth((effort) => fixed(effort.playouts / effort.cpu_s / 1000)),
  };
}

export const engine = {
  title: "The bots of ultimate, in quick matches",
  document: "engine.md",
  async run(rig) {
    const matches = [];
    for (const pairing of QUICK_MATCHES) matches.push(await playMatch(rig, pairing));
    const reviewSeconds = await ask(rig, ["review", "--games", REVIEWS]);
    const peakMebibytes = Math.max(...matches.map((match) => match.peak_resident_kib)) / KIB;

    const caption =
      `The process that plays \`expert\` holds ${fixed(peakMebibytes)} MiB at its peak. ` +
      `A review of 60 moves takes ${spread(reviewSeconds, 2)} s of CPU, over ${REVIEWS} games.`;
    const results = { matches, review_cpu_s: reviewSeconds };
    return { results, markdown: `${table(matches.map(rowOf))}\n\n${caption}` };
  },
};

/** A scenario of one long match. @type {(title: string, pairing: Pairing) => object} */
const longMatch = (title, pairing) => ({
  title,
  document: "engine.md",
  async run(rig) {
    const match = await playMatch(rig, pairing);
    return { results: match, markdown: table([rowOf(match)]) };
  },
});

export const strength = longMatch("The expert bot against plain UCT, at full strength", {
  players: ["expert", "baseline"],
  games: 200,
});

export const majority = longMatch("The expert of ultimate_majority against the expert of plain ultimate", {
  players: ["expert", "plain"],
  games: 400,
  variant: "ultimate_majority",
});
