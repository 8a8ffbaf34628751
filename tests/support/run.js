// Runs the given test files, two at a time: Node.js 18 has no flag for that, and would pick its own number.
import { run } from "node:test";
import { spec } from "node:test/reporters";

const results = run({ files: process.argv.slice(2), concurrency: 2, timeout: 300_000 });
results.on("test:fail", () => {
  process.exitCode = 1;
});
results.compose(new spec()).pipe(process.stdout);
