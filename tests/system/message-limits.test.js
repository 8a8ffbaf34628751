// Limits on what one connection sends.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { connect, play, startGame } from "../support/client.js";
import { assertBetween, assertError } from "../support/expect.js";
import { bareConnection, http, pipeline, replyTo, times } from "../support/requests.js";
import { startServer } from "../support/server.js";
import { until } from "../support/wait.js";

const pingOfSize = (bytes) => '{"type":"ping"}'.padEnd(bytes);

describe("limits on messages", { concurrency: true, timeout: 60_000 }, () => {
  test("a message of 4 KiB is read, and one byte more closes with 1009", async (t) => {
    const client = await connect(t, await startServer(t));
    assert.equal((await replyTo(client, pingOfSize(4096))).type, "pong");
    client.send(pingOfSize(4097));
    assert.equal(await client.closed, 1009);
  });

  test("fragments count together", async (t) => {
    const client = await connect(t, await startServer(t));
    for (let sent = 0; sent < 5; sent++) client.socket.send(" ".repeat(1000), { fin: false });
    assert.equal(await client.closed, 1009);
  });

  test("a text frame that is not UTF-8 closes with 1007", async (t) => {
    const client = await connect(t, await startServer(t));
    client.socket.send(Buffer.from('{"type":"create","name":"😀').subarray(0, -1), { binary: false });
    assert.equal(await client.closed, 1007);
  });

  test("100 invalid requests in a row are answered, and the next closes with 1008", async (t) => {
    const client = await connect(t, await startServer(t));
    const sendInvalid = (count) => times(count, (index) => client.send(index % 2 ? "{" : "{}"));
    sendInvalid(100);
    assertError(await client.request({ type: "sync" }), "not_in_room");
    sendInvalid(101);
    assert.equal(await client.closed, 1008);
    assert.equal(client.messages.length, 201);
  });

  test("the close code arrives though much that the client sent is still unread", async (t) => {
    const server = await startServer(t);
    const offences = [
      [1009, (client) => client.send(pingOfSize(300_000))],
      [1007, (client) => client.socket.send(Buffer.from([0xff]), { binary: false })],
      [1008, (client) => times(101, () => client.send("{"))],
    ];
    for (const [code, offend] of offences) {
      const client = await connect(t, server);
      offend(client);
      times(100, () => client.send(pingOfSize(4000)));
      assert.equal(await client.closed, code);
    }
  });

  test("a fast script is slowed to 500 a second, sees no error, and is not taken for silent", async (t) => {
    const server = await startServer(t, ["--idle-seconds", "4"]);
    const script = await connect(t, server);
    const started = performance.now();
    const replies = await pipeline(
      script,
      times(4000, () => ({ type: "ping" })),
    );
    assert.ok(performance.now() - started >= 5900, "3,000 beyond the burst take six seconds");
    assert.ok(replies.every((reply, index) => reply.type === "pong" && reply.id === `p${index}`));
  });

  test("a connection that is being slowed holds up nobody else", async (t) => {
    const server = await startServer(t);
    const script = await connect(t, server);
    times(11_000, () => script.send({ type: "ping" }));
    await until("the burst is spent", () => script.messages.length > 1000);
    assert.equal((await play(await startGame(t, server), [0, 3, 1, 4, 2])).status, "finished");
    assert.ok(script.messages.length < 11_000);
  });

  test("--no-rate-limits lifts the pace", async (t) => {
    const script = await connect(t, await startServer(t, ["--no-rate-limits"]));
    const started = performance.now();
    await pipeline(
      script,
      times(11_000, () => ({ type: "ping" })),
    );
    assertBetween(performance.now() - started, 0, 19_000, "the time for what the limit would spread over 20 s");
  });

  test("an HTTP header may have 32 KiB, and a longer one gets 431", async (t) => {
    const server = await startServer(t);
    const withCookie = (bytes) => http(server, "/healthz", { headers: { Cookie: "a".repeat(bytes) } });
    assert.equal((await withCookie(32_600)).status, 200);
    for (const bytes of [32_800, 200_000]) assert.equal((await withCookie(bytes)).status, 431);
    const manyLines = await bareConnection(t, server, `GET / HTTP/1.1\r\nHost: a\r\n${"a:\r\n".repeat(1000)}\r\n`);
    await manyLines.closed;
    assert.match(manyLines.heard, /^HTTP\/1.1 431.*1,000 lines/s);
  });

  test("a request with a body of 300 KB is told why it is refused, and is not reset", async (t) => {
    const request = `GET / HTTP/1.1\r\nHost: a\r\nContent-Length: 300000\r\n\r\n${"a".repeat(300_000)}`;
    const link = await bareConnection(t, await startServer(t), request);
    assert.equal(await link.closed, false, "the socket closed with an error");
    assert.match(link.heard, /^HTTP\/1.1 400.*may not have a body/s);
  });

  test("the page and the socket work beside 9 KB of another application's cookies", async (t) => {
    const server = await startServer(t);
    const headers = { Cookie: times(9, (index) => `other${index}=${"a".repeat(1000)}`).join("; ") };
    assert.equal((await http(server, "/", { headers })).status, 200);
    assert.equal((await (await connect(t, server, { headers })).request({ type: "create" })).type, "joined");
  });
});
