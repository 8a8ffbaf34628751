// What analysis and the perfect bot cost. A round trip includes the client's time, so the server's part is less.
import { on, once } from "node:events";
import { Agent, get } from "node:http";
import { json } from "node:stream/consumers";
import WebSocket from "ws";
import { jsonLines } from "../../support/data.js";
import { fixed, median, quantile, table, timed, verdict } from "../figures.js";

const REPEATS = 1000;
const LONGEST_GAMES = {
  recursive: Array.from({ length: 26 }, (_, ply) => [0, 1, 7, 4, 2, 6, 3, 5, 8][ply % 9]),
  classic: [0, 1, 2, 4, 3, 5, 7, 6, 8],
  three_marks: jsonLines("new-games.jsonl").find(({ outcome }) => outcome?.reason === "move_limit").moves,
};

/** Each of these gives a function that makes one request and resolves to its round trip. */
function analyst(server, variant) {
  const agent = new Agent({ keepAlive: true });
  const moves = LONGEST_GAMES[variant];
  return async () => {
    const url = `${server.url}/api/analysis?variant=${variant}&moves=${moves}`;
    let response;
    const time = await timed(async () => {
      [response] = await once(get(url, { agent }), "response");
    });
    const answer = await json(response);
    if (answer.positions?.length !== moves.length + 1) throw new Error(`no analysis: ${JSON.stringify(answer)}`);
    return time;
  };
}

async function botOpponent(server, variant) {
  const socket = new WebSocket(server.wsUrl);
  const messages = on(socket, "message");
  await once(socket, "open");
  let state;
  const requestUntilOurTurn = async (request) => {
    socket.send(JSON.stringify(request));
    do {
      state = JSON.parse((await messages.next()).value[0]);
      if (state.type === "error") throw new Error(`the server refused a request: ${state.message}`);
    } while (state.type !== "state" || (state.status === "playing" && state.turn !== state.you));
  };
  await requestUntilOurTurn({ type: "create", variant, opponent: "bot", level: "perfect" });
  const move = async () => {
    if (state.status === "finished") await requestUntilOurTurn({ type: "new_game" });
    const ply = state.moves.length;
    const cell = state.legal[Math.floor(Math.random() * state.legal.length)];
    const time = await timed(() => requestUntilOurTurn({ type: "move", cell }));
    const botAnswered = state.moves.length === ply + 2;
    return botAnswered ? time : move();
  };
  return move;
}

async function measure(server, request) {
  const first = await request();
  const before = server.cpuMicroseconds();
  const trips = [];
  while (trips.length < REPEATS) trips.push(await request());
  const cpu = (server.cpuMicroseconds() - before) / REPEATS / 1000;
  return { first_ms: first, p50_ms: median(trips), p99_ms: quantile(trips, 0.99), cpu_ms: cpu };
}

export const solver = {
  title: "Analysis and the perfect bot, on the memory store",
  async run(rig) {
    const server = await rig.server("memory");
    const requests = {};
    for (const [variant, moves] of Object.entries(LONGEST_GAMES)) {
      requests[`Analysis of ${moves.length} ${variant} moves`] = await measure(server, analyst(server, variant));
      requests[`A ${variant} move and the bot's answer`] = await measure(server, await botOpponent(server, variant));
    }

    const rows = Object.entries(requests).map(([request, times]) => ({
      request,
      "first round trip ms": fixed(times.first_ms, 2),
      "p50 ms": fixed(times.p50_ms, 2),
      "p99 ms": fixed(times.p99_ms, 2),
      "server CPU ms": fixed(times.cpu_ms, 3),
    }));
    const most = (kind) =>
      Math.max(...Object.entries(requests).flatMap(([name, { cpu_ms }]) => (name.includes(kind) ? cpu_ms : [])));
    const markdown =
      `In the solved games, analysing the longest game takes at most ${fixed(most("Analysis"), 2)} ms of CPU, and a move ` +
      `with the perfect bot's answer ${fixed(most("answer"), 2)} ms.`;
    const checks = Object.entries(requests).map(
      ([request, times]) => `${request}, CPU ms ${verdict(times.cpu_ms, "under", 1)}`,
    );
    return { results: requests, checks, detail: table(rows), markdown };
  },
};
