// Real reverse proxies on free loopback ports.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "./ports.js";
import { defer, scratchFolder } from "./server.js";
import { until } from "./wait.js";

/**
 * Runs the `{command, args, env}` that `prepare({folder, port, pidFile})` returns, and resolves to
 * the port. Proxies cannot pick a port themselves, so one that is taken meanwhile means another try.
 * They write `pidFile` once they listen.
 */
async function startProxy(t, prepare) {
  for (let triesLeft = 5; ; triesLeft--) {
    const folder = scratchFolder(t);
    const port = await freePort();
    const pidFile = join(folder, "pid");
    const { command, args, env } = prepare({ folder, port, pidFile });
    // Debian keeps nginx in /usr/sbin, which only root has on its path.
    const environment = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin`, ...env };
    const proxy = spawn(command, args, { env: environment, stdio: ["ignore", "ignore", "pipe"] });
    await once(proxy, "spawn");
    let logs = "";
    let running = true;
    proxy.stderr.setEncoding("utf8").on("data", (text) => {
      logs += text;
    });
    const exited = once(proxy, "close").then(() => {
      running = false;
    });
    defer(t, () => proxy.kill("SIGKILL") && exited);
    await until(`${command} listens`, () => !running || existsSync(pidFile));
    if (running) return port;
    if (triesLeft === 0 || !/address already in use/i.test(logs)) throw new Error(`${command} failed:\n${logs}`);
  }
}

/** nginx, with `site(port)` as the inside of its `http` block. Resolves to the port. */
export function startNginx(t, site) {
  return startProxy(t, ({ folder, port, pidFile }) => {
    const buffers = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    const file = join(folder, "nginx.conf");
    writeFileSync(
      file,
      `daemon off; master_process off; pid ${pidFile}; error_log stderr;
       events { worker_connections 1000; }
       http {
         access_log off;
         ${buffers.map((name) => `${name}_temp_path ${join(folder, name)};`).join("\n")}
         ${site(port)}
       }`,
    );
    return { command: "nginx", args: ["-p", folder, "-c", file] };
  });
}

/**
 * Caddy on the Caddyfile at `path`, with the variables that `variables(port)` returns. Resolves to the
 * port, and the file of the root certificate that its HTTPS answers to.
 */
export async function startCaddy(t, path, variables) {
  let home;
  const port = await startProxy(t, ({ folder, port, pidFile }) => {
    home = folder;
    const file = join(folder, "Caddyfile");
    // It must open no other port, ask no certificate authority, and leave the machine's trust store alone.
    const options = ["admin off", "default_bind 127.0.0.1", "auto_https disable_redirects"];
    const certificates = ["local_certs", "skip_install_trust", "ocsp_stapling off"];
    writeFileSync(file, ["{", ...options, ...certificates, "}", readFileSync(path, "utf8")].join("\n"));
    const env = { HOME: folder, XDG_DATA_HOME: folder, XDG_CONFIG_HOME: folder, ...variables(port) };
    return { command: "caddy", args: ["run", "--config", file, "--pidfile", pidFile], env };
  });
  return { port, rootCertificate: join(home, "caddy/pki/authorities/local/root.crt") };
}

/** nginx, dealing connections to `servers` in turn and passing over any that is down. */
export async function startBalancer(t, servers) {
  // With max_fails=0 a node that comes back is used at once, not ten seconds later.
  const nodes = servers.map((server) => `server 127.0.0.1:${server.port} max_fails=0;`).join("\n");
  const port = await startNginx(
    t,
    (port) => `
      upstream nodes { ${nodes} }
      map $http_upgrade $connection_upgrade { default upgrade; "" close; }
      server {
        listen 127.0.0.1:${port};
        location / {
          proxy_pass http://nodes;
          proxy_next_upstream error timeout http_503;
          proxy_http_version 1.1;
          proxy_set_header Host $http_host;
          proxy_set_header Upgrade $http_upgrade;
          proxy_set_header Connection $connection_upgrade;
          proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
        }
      }`,
  );
  return { url: `http://127.0.0.1:${port}`, wsUrl: `ws://127.0.0.1:${port}/ws` };
}
