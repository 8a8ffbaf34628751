// What Linux says about a test's server, and limits put on it while it runs.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { runProgram } from "./program.js";
import { binary } from "./server.js";

const run = promisify(execFile);

/** An environment that adds `option` to whatever AddressSanitizer, if the build has it, was told. */
export function withSanitizerOption(option) {
  return { ASAN_OPTIONS: `${process.env.ASAN_OPTIONS ?? ""}:${option}` };
}

/** Server options for measuring memory: AddressSanitizer would otherwise hold on to all that is freed. */
export const reusingMemory = { env: withSanitizerOption("quarantine_size_mb=0:thread_local_quarantine_size_kb=0") };

export function procFile(server, name) {
  return readFileSync(`/proc/${server.process.pid}/${name}`, "utf8");
}

export function residentKiB(server) {
  return Number(/^VmRSS:\s+(\d+)/m.exec(procFile(server, "status"))[1]);
}

export function cpuMs(server) {
  const [user, system] = procFile(server, "stat").split(") ")[1].split(" ").slice(11, 13);
  return (Number(user) + Number(system)) * 10;
}

export function openFiles(server) {
  return readdirSync(`/proc/${server.process.pid}/fd`).length;
}

/** Options that skip a test, and say why, where a process may not have `count` files open. */
export function needingOpenFiles(count) {
  const [, most] = /^Max open files +\S+ +(\S+)/m.exec(readFileSync("/proc/self/limits", "utf8"));
  return { skip: Number(most) < count && `it needs ${count} open files, and the hard limit is ${most}` };
}

/** Sets the soft limit on a `resource` as prlimit names it. */
export function setSoftLimit(server, resource, value) {
  return run("prlimit", ["--pid", String(server.process.pid), `--${resource}=${value}:`]);
}

/** What the sqlite3 shell prints for `command`. */
export async function sqlite(file, command) {
  return (await run("sqlite3", ["-cmd", ".timeout 5000", file, command])).stdout.trim();
}

/** A start must fail with one line, which matches each of `causes`. */
export function assertRefusesToStart({ code, stdout, stderr }, ...causes) {
  assert.ok(code > 0, `ended with ${code}: ${stdout}${stderr}`);
  assert.equal(stdout, "");
  assert.match(stderr, /^.+\n$/);
  for (const cause of causes) assert.match(stderr, cause);
}

/** Runs a server that must refuse to start, and resolves to the one line in which it says why. */
export async function refusalToStart(t, flags, command = [binary]) {
  const ending = await runProgram(t, [...command, "--host", "127.0.0.1", "--port", "0", ...flags]);
  assertRefusesToStart(ending);
  return ending.stderr;
}
