// The last release, which ./run upgrade and ./run bench build from the history.
import { join } from "node:path";
import { root } from "./server.js";

export const lastRelease = {
  binary: join(root, "build/last-release/build/tictactoe-server"),
  examples: join(root, "build/last-release/protocol/examples"),
};
