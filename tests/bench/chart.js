// One bar for each contender's CPU a move. The chart brings its own background, so it reads on any page.
import { fixed, median } from "./figures.js";

const WIDTH = 760;
const MARGIN = 24;
const BARS_LEFT = 200;
const BARS_WIDTH = 450;
const BARS_TOP = 84;
const ROW_HEIGHT = 46;
const BAR_HEIGHT = 24;

const STYLE = `
  svg { --paper: #fff; --ink: #1f2328; --quiet: #59636e; --ours: #2f6fdf; --others: #a9b2bc; }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #161b22; --ink: #f0f6fc; --quiet: #a5aeb8; --ours: #4c8ef7; --others: #5b6571; }
  }
  text { font: 14px system-ui, sans-serif; fill: var(--ink, #1f2328); }
  .title { font-size: 18px; font-weight: 600; }
  .note { font-size: 12px; fill: var(--quiet, #59636e); }
  .paper { fill: var(--paper, #fff); }
  .ours { fill: var(--ours, #2f6fdf); }
  .others { fill: var(--others, #a9b2bc); }
  .range { stroke: var(--ink, #1f2328); fill: none; }
`;

function row({ name, note, ours, costs }, top, scale) {
  const x = (cost) => (BARS_LEFT + cost * scale).toFixed(1);
  const [low, high] = [x(Math.min(...costs)), x(Math.max(...costs))];
  const middle = top + BAR_HEIGHT / 2;
  const width = (median(costs) * scale).toFixed(1);
  return `<text x="${MARGIN}" y="${middle - 2}">${name}</text>
<text x="${MARGIN}" y="${middle + 13}" class="note">${note}</text>
<rect x="${BARS_LEFT}" y="${top}" width="${width}" height="${BAR_HEIGHT}" class="${ours ? "ours" : "others"}"/>
<path d="M${low} ${middle - 4}v8m0 -4H${high}m0 -4v8" class="range"/>
<text x="${high}" dx="8" y="${middle + 5}">${fixed(median(costs))} µs</text>`;
}

/** Each of `bars` has a `name`, a `note`, whether it is `ours`, and the `costs` of its rounds in microseconds. */
export function chart(title, subtitle, bars) {
  const height = BARS_TOP + bars.length * ROW_HEIGHT + 4;
  const scale = BARS_WIDTH / Math.max(...bars.flatMap((bar) => bar.costs));
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">
<title>${title}: ${bars.map((bar) => `${bar.name} ${fixed(median(bar.costs))} µs`).join("; ")}</title>
<style>${STYLE}</style>
<rect width="${WIDTH}" height="${height}" rx="8" class="paper"/>
<text x="${MARGIN}" y="36" class="title">${title}</text>
<text x="${MARGIN}" y="57" class="note">${subtitle}</text>
${bars.map((bar, index) => row(bar, BARS_TOP + index * ROW_HEIGHT, scale)).join("\n")}
</svg>
`;
}
