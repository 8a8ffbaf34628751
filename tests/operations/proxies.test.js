// The proxy configurations in docker/, run by the real nginx and Caddy.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { get } from "node:https";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connect, enter, play, startGame } from "../support/client.js";
import { startCluster } from "../support/cluster.js";
import { startCaddy, startNginx } from "../support/proxy.js";
import { bareConnection, times, untilStatus } from "../support/requests.js";
import { root, startServer } from "../support/server.js";
import { PATIENCE_MS, until } from "../support/wait.js";
import { assertServesAGame, handshake, scrape } from "./operator.js";

const CADDYFILE = join(root, "docker/Caddyfile");
const SUBPATH = readFileSync(join(root, "docker/nginx-subpath.conf"), "utf8");
const TRUST_THE_PROXY = /--trusted-proxy \S+/.exec(SUBPATH)[0].split(" ");
const ONE_EACH = ["--max-connections-per-address", "1"];

async function behindNginx(t, server, settings = "") {
  const locations = SUBPATH.replace("127.0.0.1:8080", `127.0.0.1:${server.port}`);
  const port = await startNginx(t, (port) => `server { listen 127.0.0.1:${port}; ${settings}\n${locations} }`);
  const origin = `http://127.0.0.1:${port}`;
  return { port, origin, url: `${origin}/games/ttt`, wsUrl: `ws://127.0.0.1:${port}/games/ttt/ws` };
}

async function behindCaddy(t, servers, scheme = "http") {
  const SERVERS = servers.map((server) => `127.0.0.1:${server.port}`).join(" ");
  const site = (port) => (scheme === "http" ? `:${port}` : `127.0.0.1:${port}`);
  const { port, rootCertificate } = await startCaddy(t, CADDYFILE, (port) => ({ SITE: site(port), SERVERS }));
  const url = `${scheme}://127.0.0.1:${port}`;
  return { origin: url, url, wsUrl: `${url.replace("http", "ws")}/ws`, rootCertificate };
}

/** Linux gives all of 127.0.0.0/8 to loopback, so each player can come from an address of their own. */
const player = (number) => ({ localAddress: `127.0.1.${number}` });

for (const [name, behind] of Object.entries({
  "nginx, at a sub-path": behindNginx,
  Caddy: (t, server) => behindCaddy(t, [server]),
})) {
  describe(`behind ${name}`, () => {
    test("the page and a game get through, and the metrics do not", async (t) => {
      const proxy = await behind(t, await startServer(t, ["--allowed-origin", "https://friend.example"]));
      await assertServesAGame(t, proxy);
      assert.equal(await handshake(t, proxy, { origin: proxy.origin }), 101);
      assert.equal(await handshake(t, proxy, { origin: "https://stranger.example" }), 403);
      assert.equal((await fetch(`${proxy.url}/metrics`)).status, 404);
    });

    test("100 players get in, each held to the limit of their own address", async (t) => {
      const proxy = await behind(t, await startServer(t, [...TRUST_THE_PROXY, ...ONE_EACH]));
      for (let number = 1; number <= 100; number++) {
        const client = await connect(t, proxy, player(number));
        assert.equal((await client.request({ type: "match" })).type, "joined");
      }
      assert.equal(await handshake(t, proxy, player(1)), 429);
      assert.equal(await handshake(t, proxy, { ...player(1), headers: { "X-Forwarded-For": "192.0.2.1" } }), 429);
    });

    test("players share one limit if the proxy is not trusted", async (t) => {
      const proxy = await behind(t, await startServer(t, ONE_EACH));
      assert.deepEqual([await handshake(t, proxy, player(1)), await handshake(t, proxy, player(2))], [101, 429]);
    });
  });
}

test("nginx adds the closing slash that the page's relative links need", async (t) => {
  const proxy = await behindNginx(t, await startServer(t));
  assert.equal((await fetch(`${proxy.url}?room=4T9WQH2C`)).url, `${proxy.url}/?room=4T9WQH2C`);
});

test("nginx passes on a request that names its host with no Host header, as HTTP/3 does", async (t) => {
  const proxy = await behindNginx(t, await startServer(t));
  const link = await bareConnection(t, proxy, `GET ${proxy.url}/healthz HTTP/1.0\r\n\r\n`);
  await link.closed;
  assert.match(link.heard, /^HTTP\/1.1 200 .*alive/s);
});

test("nginx passes on the game's files beside a site's own rule for such files", async (t) => {
  const server = await startServer(t);
  const proxy = await behindNginx(t, server, String.raw`location ~* \.(js|css|svg|png|json)$ { return 410; }`);
  assert.equal((await fetch(`${proxy.origin}/logo.png`)).status, 410);
  const page = await (await fetch(`${proxy.url}/`)).text();
  const linked = [...page.matchAll(/<link [^>]*href="([\w./-]+)"/g)].map(([, path]) => path);
  for (const path of ["api/asyncapi.json", ...linked]) {
    assert.equal((await fetch(`${proxy.url}/${path}`)).status, 200, path);
  }
});

test("a player may think for longer than nginx waits on a silent connection", async (t) => {
  // The defaults, 60 s for nginx and 40 s for the server, twenty times faster.
  const impatient = "proxy_read_timeout 3s;";
  const game = await startGame(t, await behindNginx(t, await startServer(t, ["--idle-seconds", "2"]), impatient));

  // A server that pings too seldom shows that nginx does cut, and when.
  const unpinged = await connect(t, await behindNginx(t, await startServer(t), impatient));
  await until("nginx cuts the silent connection", () => unpinged.socket.readyState === unpinged.socket.CLOSED);
  await Promise.race([once(game.x.socket, "ping"), game.x.closed]);
  assert.equal((await play(game, [0, 3, 1, 4, 2])).outcome.winner, "X");
});

test("Caddy serves the page and a game over HTTPS", async (t) => {
  const proxy = await behindCaddy(t, [await startServer(t)], "https");
  const trust = () => ({ ca: readFileSync(proxy.rootCertificate) });
  const fetchPage = () => once(get(proxy.url, trust()), "response").catch(() => null);
  const [page] = await until("it has a certificate", () => existsSync(proxy.rootCertificate) && fetchPage());
  assert.equal(page.resume().statusCode, 200);

  const client = await connect(t, proxy, { ...trust(), origin: proxy.origin });
  await client.request({ type: "create", opponent: "self" });
  for (const cell of [0, 3, 1, 4, 2]) await client.request({ type: "move", cell });
  assert.equal(client.state.outcome.winner, "X");
});

test("Caddy deals connections to several servers in turn, and passes over a dead one", async (t) => {
  const servers = [await startServer(t), await startServer(t), await startServer(t)];
  const proxy = await behindCaddy(t, servers);
  const connectSix = async () => {
    for (let count = 0; count < 6; count++) await enter(t, proxy, { type: "create" });
  };
  const connectionsOf = async (server) => (await scrape(server)).get("ttt_connections");

  await connectSix();
  assert.deepEqual(await Promise.all(servers.map(connectionsOf)), [2, 2, 2]);
  await servers[0].stop("SIGKILL");
  await connectSix();
  assert.equal((await connectionsOf(servers[1])) + (await connectionsOf(servers[2])), 10);
});

test("Caddy passes over a frozen server, and uses it again when it wakes", async (t) => {
  const [frozen, ...others] = [await startServer(t), await startServer(t), await startServer(t)];
  const proxy = await behindCaddy(t, [frozen, ...others]);
  const statusOf = async (path) => (await fetch(proxy.url + path, { signal: AbortSignal.timeout(PATIENCE_MS) })).status;

  frozen.process.kill("SIGSTOP");
  // These go out before any health check has failed, so some of them reach the frozen server first.
  assert.deepEqual(await Promise.all(times(6, () => statusOf("/"))), Array(6).fill(200));
  // These have no time limit in Caddy, so only the health checks keep them from hanging.
  assert.deepEqual(await Promise.all(times(6, () => statusOf("/api/analysis"))), Array(6).fill(200));

  frozen.process.kill("SIGCONT");
  await until("it is given a player again", async () => {
    await enter(t, proxy, { type: "create" });
    return (await scrape(frozen)).get("ttt_rooms_created_total") > 0;
  });
});

test("while the store is down, Caddy still lets players in to hear why", async (t) => {
  const { redis, nodes } = await startCluster(t, 2);
  await redis.kill();
  for (const node of nodes) await untilStatus(node, "/readyz", 503);
  // Caddy checks each server as it starts, so a check that an outage can fail would take both out at once.
  const proxy = await behindCaddy(t, nodes);
  for (let count = 0; count < 4; count++) {
    assert.equal((await fetch(`${proxy.url}/`)).status, 200);
    assert.equal((await (await connect(t, proxy)).request({ type: "create" })).code, "unavailable");
  }
});
