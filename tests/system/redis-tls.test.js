// TLS to a real Redis, with certificates that the test makes.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { play, startGame } from "../support/client.js";
import { refusalToStart } from "../support/process.js";
import { runProgram } from "../support/program.js";
import { startRedis } from "../support/redis.js";
import { untilStatus } from "../support/requests.js";
import { binary, scratchFolder, startServer } from "../support/server.js";

/** The files of a self-signed certificate for `names`, such as "DNS:localhost", and of its key. */
async function makeCertificate(t, names) {
  const folder = scratchFolder(t);
  const [certificate, key] = ["certificate.pem", "key.pem"].map((name) => join(folder, name));
  const request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test".split(" ");
  const made = await runProgram(t, [
    ...request,
    "-addext",
    `subjectAltName=${names}`,
    "-out",
    certificate,
    "-keyout",
    key,
  ]);
  assert.equal(made.code, 0, made.stderr);
  return { certificate, key };
}

async function startTlsRedis(t, names) {
  const tls = await makeCertificate(t, names);
  const redis = await startRedis(t, { tls });
  return { redis, port: redis.port, certificate: tls.certificate };
}

const refusalTrusting = (t, roots, url) =>
  refusalToStart(t, ["--store", url], ["env", `SSL_CERT_FILE=${roots}`, binary]);

describe("TLS to Redis", { concurrency: 4 }, () => {
  for (const [host, names] of [
    ["localhost", "DNS:localhost"],
    ["127.0.0.1", "IP:127.0.0.1"],
  ]) {
    test(`two nodes play through ${host}, and again after Redis restarts`, async (t) => {
      const { redis, port, certificate } = await startTlsRedis(t, names);
      const start = () =>
        startServer(t, ["--store", `rediss://${host}:${port}`], { env: { SSL_CERT_FILE: certificate } });
      const nodes = await Promise.all([start(), start()]);
      const game = await startGame(t, nodes[0], {}, nodes[1]);
      await play(game, [4, 0]);
      await redis.kill();
      for (const node of nodes) await untilStatus(node, "/readyz", 503);
      await redis.start();
      for (const node of nodes) await untilStatus(node, "/readyz", 200);
      assert.deepEqual((await play(game, [8])).moves, [4, 0, 8]);
    });

    test(`a trusted certificate for another host than ${host} is refused as that`, async (t) => {
      const { port, certificate } = await startTlsRedis(t, "DNS:redis.example,IP:192.0.2.1");
      const line = await refusalTrusting(t, certificate, `rediss://${host}:${port}`);
      assert.ok(line.includes(`certificate is not for the host name ${host}`), line);
    });
  }

  test("a certificate that no root vouches for is refused as that", async (t) => {
    const { port } = await startTlsRedis(t, "DNS:localhost");
    const other = await makeCertificate(t, "DNS:localhost");
    const url = `rediss://localhost:${port}`;
    assert.match(await refusalTrusting(t, other.certificate, url), /certificate is not trusted: self.signed/);
    assert.match(await refusalToStart(t, ["--store", url]), /certificate is not trusted: self.signed/);
  });

  test("when only one side speaks TLS, the refusal names the other scheme", async (t) => {
    const [secure, plain] = await Promise.all([startTlsRedis(t, "DNS:localhost"), startRedis(t)]);
    assert.match(await refusalToStart(t, ["--store", `redis://127.0.0.1:${secure.port}`]), /write rediss:/);
    assert.match(await refusalToStart(t, ["--store", `rediss://127.0.0.1:${plain.port}`]), /write redis:/);
  });
});
