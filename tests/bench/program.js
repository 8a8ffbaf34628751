import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { cleanEnvironment } from "../support/server.js";

const KEPT_ERROR_CHARACTERS = 4000;
const PATIENCE_SECONDS = 120;

/** A child process pinned to one core, with its output line by line and what the kernel knows of it. */
export class Program {
  #child;
  #lines;
  #exited;
  #errors = "";

  constructor(name, core, command) {
    this.name = name;
    // taskset becomes the command, so the process id is the command's own.
    this.#child = spawn("taskset", ["--cpu-list", String(core), ...command.map(String)], {
      env: cleanEnvironment({ NODE_ENV: "production" }),
    });
    this.#exited = once(this.#child, "close");
    this.#lines = createInterface({ input: this.#child.stdout })[Symbol.asyncIterator]();
    this.#child.stdin.on("error", () => {}); // The next read reports why it ended.
    this.#child.stderr.setEncoding("utf8").on("data", (text) => {
      this.#errors = (this.#errors + text).slice(-KEPT_ERROR_CHARACTERS);
    });
  }

  writeLine(line) {
    this.#child.stdin.write(`${line}\n`);
  }

  /** The match of the next line of output that fits `pattern`. A program that hangs is ended. */
  async readLine(pattern, expectedSeconds = 0) {
    const watchdog = setTimeout(() => this.stop(), (expectedSeconds + PATIENCE_SECONDS) * 1000);
    try {
      for (let line = await this.#lines.next(); !line.done; line = await this.#lines.next()) {
        const match = pattern.exec(line.value);
        if (match) return match;
      }
    } finally {
      clearTimeout(watchdog);
    }
    const [code, signal] = await this.#exited;
    throw new Error(`${this.name} ended with ${signal ?? code} before it printed ${pattern}\n${this.#errors}`);
  }

  /** A load that has crashed would make the server look better than it is. */
  requireRunning() {
    const ending = this.#child.signalCode ?? this.#child.exitCode;
    if (ending !== null) throw new Error(`${this.name} ended early with ${ending}\n${this.#errors}`);
  }

  /** User and system time of all threads. The scheduler counts nanoseconds, where `stat` counts 10 ms ticks. */
  cpuMicroseconds() {
    const tasks = `/proc/${this.#child.pid}/task`;
    const nanoseconds = readdirSync(tasks).map((task) =>
      Number.parseInt(readFileSync(`${tasks}/${task}/schedstat`), 10),
    );
    return nanoseconds.reduce((sum, part) => sum + part) / 1000;
  }

  residentBytes() {
    return Number(/^Rss:\s+(\d+) kB/m.exec(readFileSync(`/proc/${this.#child.pid}/smaps_rollup`, "utf8"))[1]) * 1024;
  }

  peakResidentBytes() {
    return Number(/^VmHWM:\s+(\d+) kB/m.exec(readFileSync(`/proc/${this.#child.pid}/status`, "utf8"))[1]) * 1024;
  }

  async stop(signal = "SIGKILL") {
    this.#child.kill(signal);
    await this.#exited;
  }
}
