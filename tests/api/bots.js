// Runs the programs in protocol/examples.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { startProgram } from "../support/program.js";
import { root } from "../support/server.js";

// Debian installs python3-websockets for its own Python, which may not be first on the path.
export const python = process.env.PYTHON ?? (existsSync("/usr/bin/python3") ? "/usr/bin/python3" : "python3");

/** Lets bot.mjs find the ws package, which Node.js needs before version 22. */
export const NODE_PATH = join(root, "tests/node_modules");

/** Starts an example against `wsUrl`, with `env` added to its environment. */
export function startBot(t, { wsUrl, env }, file, ...args) {
  const interpreter = file.endsWith(".py") ? python : process.execPath;
  const command = [interpreter, join(root, "protocol/examples", file), "--url", wsUrl, ...args];
  return startProgram(t, command, { env: { NODE_PATH, ...env } });
}

export const roomOf = async (bot) => (await bot.printed(/^room (\w{8})$/m))[1];
export const stateOf = async (server, room) => (await fetch(`${server.url}/api/rooms/${room}`)).json();
