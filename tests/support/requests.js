// Plain HTTP, bare TCP and pipelined WebSocket requests to a test's server.
import { once } from "node:events";
import { request } from "node:http";
import { createConnection } from "node:net";
import { connect } from "./client.js";
import { defer } from "./server.js";
import { until } from "./wait.js";

/** One request on a connection of its own, with `path` sent as written. `options` are those of node:http. */
export async function http(server, path, options = {}) {
  const sent = request({ host: "127.0.0.1", port: server.port, path, agent: false, ...options }).end();
  const [response] = await once(sent, "response");
  let body = "";
  for await (const text of response.setEncoding("utf8")) body += text;
  const isJson = body !== "" && /^application\/json/.test(response.headers["content-type"]);
  return { status: response.statusCode, headers: response.headers, body, json: isJson ? JSON.parse(body) : undefined };
}

export function untilStatus(server, path, status) {
  return until(`${path} gives ${status}`, async () => (await http(server, path)).status === status);
}

/** The value of one `series`: a metric's name, with its labels if it has any. */
export async function metric(server, series) {
  const lines = (await http(server, "/metrics")).body.split("\n");
  return Number(lines.find((line) => line.startsWith(`${series} `)).slice(series.length));
}

export function untilConnections(server, count) {
  return until(`${count} WebSockets are open`, async () => (await metric(server, "ttt_connections")) === count);
}

/** The status that a WebSocket handshake gets. After 101 the connection stays open. */
export async function handshakeStatus(t, server, options) {
  try {
    await connect(t, server, options);
    return 101;
  } catch (error) {
    const refusal = /^Unexpected server response: (\d+)/.exec(error.message);
    if (!refusal) throw error;
    return Number(refusal[1]);
  }
}

/** A TCP connection that has sent `text`. `heard` grows, one character a byte, until `closed` resolves. */
export async function bareConnection(t, server, text = "") {
  const socket = createConnection({ host: "127.0.0.1", port: server.port }).setEncoding("latin1");
  defer(t, () => socket.destroy());
  const connection = { socket, heard: "", closed: new Promise((resolve) => socket.once("close", resolve)) };
  socket.on("data", (bytes) => {
    connection.heard += bytes;
  });
  await once(socket, "connect");
  socket.on("error", () => {}); // A close always follows.
  socket.write(text, "latin1");
  return connection;
}

/** Sends every request without waiting, and resolves to their replies in the order heard. */
export async function pipeline(client, requests) {
  for (const [index, each] of requests.entries()) client.send({ id: `p${index}`, ...each });
  const replies = [];
  while (replies.length < requests.length) {
    const message = await client.next();
    if ("id" in message) replies.push(message);
  }
  return replies;
}

/** The reply to text or bytes sent as they are, from a client to which nothing is being pushed. */
export function replyTo(client, message) {
  client.send(message);
  return client.next();
}

/** An array of `make(0)` to `make(count - 1)`. */
export function times(count, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}
