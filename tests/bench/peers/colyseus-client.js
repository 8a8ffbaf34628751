import { Client } from "@colyseus/sdk";

/** Seats two players in a new room. Each state that a seat is shown goes to `show(seat, game)`. */
export async function openRoom(url, show) {
  const client = new Client(url);
  const enter = async (seat, joining) => {
    const room = await joining;
    room.onStateChange((game) => show(seat, game));
    return room;
  };
  const host = await enter(0, client.create("tictactoe"));
  const guest = await enter(1, client.joinById(host.roomId));
  return [host, guest].map((room) => ({ move: (cell) => room.send("move", cell), wish: () => room.send("wish") }));
}
