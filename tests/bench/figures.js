// Summaries of rounds, and their Markdown.
export const KIB = 1024;
export const MB = 1e6;

/** The milliseconds that `action` takes. @param {() => Promise<unknown>} action */
export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

export function quantile(values, share) {
  const sorted = [...values].sort((a, b) => a - b);
  const position = (sorted.length - 1) * share;
  return (sorted[Math.floor(position)] + sorted[Math.ceil(position)]) / 2;
}

export const median = (values) => quantile(values, 0.5);

export const each = (rounds, key) => rounds.map((round) => round[key]);

export const total = (rounds, key) => each(rounds, key).reduce((sum, part) => sum + part);

/** Each round's cost over the cost of `baseline` in that same round. */
export const costRatios = (rounds, baseline) =>
  rounds.map((round, index) => round.cpu_us_per_move / baseline[index].cpu_us_per_move);

export const fixed = (value, digits = 0) =>
  value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });

export const percent = (share) => `${fixed(share * 100)}%`;

/** The median, then the lowest and the highest. */
export const spread = (values, digits) =>
  `${fixed(median(values), digits)} (${fixed(Math.min(...values), digits)} to ${fixed(Math.max(...values), digits)})`;

const COMPARISONS = {
  "at most": (value, bound) => value <= bound,
  "at least": (value, bound) => value >= bound,
  under: (value, bound) => value < bound,
};

/** Such as "at most 1.5: met". */
export const verdict = (value, comparison, target) =>
  `${comparison} ${target}: ${COMPARISONS[comparison](value, target) ? "met" : "missed"}`;

/** `rows` are objects whose keys are the headings. */
export function table(rows) {
  const headings = Object.keys(rows[0]);
  const lines = [headings, headings.map(() => "---"), ...rows.map((row) => headings.map((heading) => row[heading]))];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
