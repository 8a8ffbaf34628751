// Starts a real Redis on a free loopback port. Set REDIS_SERVER to run another program, such as valkey-server.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { freePort } from "./ports.js";
import { defer, scratchFolder } from "./server.js";

const program = process.env.REDIS_SERVER ?? "redis-server";

class Redis {
  constructor(port, folder, config) {
    this.port = port;
    this.url = `redis://127.0.0.1:${port}`;
    const durable = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""];
    this.args = ["--bind", "127.0.0.1", "--port", String(port), "--dir", folder, ...durable, ...config];
  }

  /** Resolves once it has loaded its data. A second start reuses the port and the folder. */
  async start() {
    this.process = spawn(program, this.args, { stdio: ["ignore", "pipe", "pipe"] });
    this.exited = once(this.process, "close");
    let output = "";
    await new Promise((resolve, reject) => {
      for (const stream of [this.process.stdout, this.process.stderr]) {
        stream.on("data", (text) => {
          output += text;
          if (output.includes("Ready to accept connections")) resolve();
        });
      }
      this.exited.then(() => reject(new Error(`${program} did not start:\n${output}`)), reject);
    });
    return this;
  }

  async kill() {
    this.process.kill("SIGKILL");
    await this.exited;
  }

  async restart() {
    await this.kill();
    return this.start();
  }

  /** Its connections stay open, and nothing is answered until `thaw`. */
  freeze() {
    this.process.kill("SIGSTOP");
  }

  thaw() {
    this.process.kill("SIGCONT");
  }

  /** What redis-cli prints for `args`. */
  async cli(...args) {
    const { stdout } = await promisify(execFile)("redis-cli", ["-h", "127.0.0.1", "-p", String(this.port), ...args]);
    return stdout.trim();
  }
}

/**
 * A running Redis that syncs every write, killed when the test ends. Start it before the servers
 * that use it. `options.config` adds to its command line, and wins: `["--appendonly", "no"]`.
 * With `options.tls`, the files `{certificate, key}`, its port speaks only TLS.
 */
export async function startRedis(t, { config = [], tls } = {}) {
  const port = await freePort();
  const tlsOnly = ["--port", "0", "--tls-port", String(port), "--tls-auth-clients", "no"];
  const secure = tls ? [...tlsOnly, "--tls-cert-file", tls.certificate, "--tls-key-file", tls.key] : [];
  const redis = new Redis(port, scratchFolder(t), [...secure, ...config]);
  await redis.start();
  defer(t, () => redis.kill());
  return redis;
}
