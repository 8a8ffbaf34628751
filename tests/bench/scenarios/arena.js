// How fast the arena plays, and whether it costs an engine any games. See docs/writing-a-bot.md.
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { EXAMPLES, python } from "../../api/bots.js";
import { fixed, table, timed } from "../figures.js";

const GAMES = 100;

/** It keeps a core busy for as many seconds a move as its argument says, and then plays at random. */
const ENGINE = `
import random, sys, time
for _ in sys.stdin:
    until = time.monotonic() + float(sys.argv[1])
    legal = [input() for _ in range(int(input()))]
    while time.monotonic() < until:
        pass
    print(random.choice(legal), flush=True)
`;

/** The arena and its engines get both cores, as they would from a user. The time includes the arena's start. */
async function playMatch(rig, title, engine) {
  const cwd = rig.folder();
  writeFileSync(join(cwd, "engine.py"), ENGINE);
  const server = await rig.server("memory");
  const cores = `${rig.cores.generator},${rig.cores.server}`;
  const flags = ["--url", server.url, "--variant", "ultimate", "--games", GAMES, "--output", "games.json"];
  const command = ["--cpu-list", cores, python, join(EXAMPLES, "arena.py"), ...flags, `a=${engine}`, `b=${engine}`];
  const milliseconds = await timed(() => promisify(execFile)("taskset", command.map(String), { cwd }));
  const { games } = JSON.parse(readFileSync(join(cwd, "games.json"), "utf8"));
  return {
    engines: title,
    games: games.length,
    "games a second": fixed((games.length / milliseconds) * 1000, 1),
    forfeits: games.filter((game) => game.fault).length,
  };
}

export const arena = {
  title: "The arena, with instant engines and with slow ones",
  document: "writing-a-bot.md",
  async run(rig) {
    const results = [
      await playMatch(rig, "`easy`", `'${rig.paths.server}' --engine easy --variant ultimate`),
      await playMatch(rig, "Python, instant", `'${python}' engine.py 0`),
      await playMatch(rig, "Python, 95 ms a move", `'${python}' engine.py 0.095`),
    ];
    return { results, markdown: table(results) };
  },
};
