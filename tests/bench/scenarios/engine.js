// How well the bots of ultimate play, and what they cost. See docs/engine.md.
import { fixed, KIB, spread, table, verdict } from "../figures.js";

/** @typedef {{ players: [string, string], games: number, divisor?: number, target: number }} Pairing */

const LONGEST_MATCH_SECONDS = 3600;
const REVIEWS = 7;

/** @type {Pairing[]} */
const QUICK_MATCHES = [
  { players: ["medium", "easy"], games: 1000, target: 80 },
  { players: ["hard", "medium"], games: 1000, target: 80 },
  { players: ["expert", "hard"], games: 20, target: 80 },
  { players: ["expert", "baseline"], games: 100, divisor: 20, target: 75 },
];

/** @type {Pairing} */
const FULL_MATCH = { players: ["expert", "baseline"], games: 200, target: 75 };

/** The JSON that one command of `ttt-engine` prints. */
async function ask(rig, command) {
  const [line] = await rig.engine(command).readLine(/.+/, LONGEST_MATCH_SECONDS);
  return JSON.parse(line);
}

/** A win scores 1 and a draw half. The error is the standard error of the mean. @param {Pairing} pairing */
async function playMatch(rig, pairing) {
  const { players, games, divisor = 1 } = pairing;
  const match = await ask(rig, ["match", ...players, "--games", games, "--divide-work", divisor]);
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

const checkScore = (match) => `${titleOf(match)}, score ${verdict(match.score, "at least", match.target)}`;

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
    const checks = [
      ...matches.map(checkScore),
      `peak MiB ${verdict(peakMebibytes, "at most", 64)}`,
      `review CPU s ${verdict(Math.max(...reviewSeconds), "under", 1)}`,
    ];
    const results = { matches, review_cpu_s: reviewSeconds };
    return { results, checks, markdown: `${table(matches.map(rowOf))}\n\n${caption}` };
  },
};

export const strength = {
  title: "The expert bot against plain UCT, at full strength",
  document: "engine.md",
  async run(rig) {
    const match = await playMatch(rig, FULL_MATCH);
    const [expert, baseline] = match.efforts.map(millisecondsPerMove);
    const checks = [checkScore(match), `CPU a move over the baseline's ${verdict(expert / baseline, "at most", 1)}`];
    return { results: match, checks, markdown: table([rowOf(match)]) };
  },
};
