// Starts the real binary on a free loopback port.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const binary = process.env.SERVER_BINARY ?? join(root, "build/tictactoe-server");

const cleanUps = new WeakMap();

/** Runs `action` when test `t` ends, last registered first, so users go before what they use. */
export function defer(t, action) {
  if (!cleanUps.has(t)) {
    const actions = [];
    cleanUps.set(t, actions);
    t.after(async () => {
      const failures = [];
      for (const next of actions.reverse()) {
        try {
          await next();
        } catch (error) {
          failures.push(error);
        }
      }
      if (failures.length > 0) throw failures[0];
    });
  }
  cleanUps.get(t).push(action);
}

/** An empty folder that is removed when the test ends. */
export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "tictactoe-"));
  defer(t, () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The caller's environment, without settings that would reach the server by accident. */
export function cleanEnvironment(extra = {}) {
  const kept = Object.entries(process.env).filter(([name]) => !/^(TTT_|PORT$)/.test(name));
  return { ...Object.fromEntries(kept), ...extra };
}

class Server {
  /** Everything written to standard error, over all restarts. */
  logs = "";

  constructor(flags, options) {
    this.flags = flags;
    this.options = options;
  }

  /** Starts the process. A second start reuses the port, the folder and so the database. */
  async start(flags = this.flags) {
    const { cwd, env, wrapper = [], program = binary } = this.options;
    const address = ["--host", "127.0.0.1", "--port", String(this.port ?? 0)];
    const [command, ...args] = [...wrapper, program, ...address, ...flags];
    this.process = spawn(command, args, { cwd, env: cleanEnvironment(env), stdio: ["ignore", "pipe", "pipe"] });
    this.process.stderr.setEncoding("utf8").on("data", (text) => {
      this.logs += text;
    });
    this.signalled = false;
    this.exited = once(this.process, "close").then(([code, signal]) => ({ code, signal }));
    const [line] = await Promise.race([
      once(createInterface({ input: this.process.stdout }), "line"),
      this.exited.then(() => [""]),
    ]);
    const listening = /^listening on (http:\/\/127\.0\.0\.1:(\d+))$/.exec(line);
    if (!listening) throw new Error(`the server did not start: ${line}\n${this.logs}`);
    this.url = listening[1];
    this.port = Number(listening[2]);
    this.wsUrl = `ws://127.0.0.1:${this.port}/ws`;
    return this;
  }

  /** Signals the process and resolves to its `{code, signal}`. */
  stop(signal = "SIGTERM") {
    this.signalled = true;
    this.process.kill(signal);
    this.process.kill("SIGCONT");
    return this.exited;
  }

  async restart(signal = "SIGKILL", flags = this.flags) {
    await this.stop(signal);
    return this.start(flags);
  }
}

/**
 * A running server, on SQLite in a folder of its own unless `flags` say otherwise. The test fails
 * if the server does not exit cleanly at its end, which is how a sanitizer's report is noticed.
 * `options` are `cwd`, `env`, `program`: another binary, and `wrapper`: a command, such as prlimit, that runs it.
 */
export async function startServer(t, flags = [], options = {}) {
  const server = new Server(flags, { ...options, cwd: options.cwd ?? scratchFolder(t) });
  server.folder = server.options.cwd;
  await server.start();
  defer(t, async () => {
    const stoppedByTest = server.signalled;
    const { code, signal } = await server.stop();
    if (!stoppedByTest && code !== 0) throw new Error(`the server ended with ${signal ?? code}:\n${server.logs}`);
  });
  return server;
}
