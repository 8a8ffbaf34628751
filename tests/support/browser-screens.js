// A walk through every screen of the page, for checks that must hold on all of them.
import { takeTurns } from "./browser.js";
import { enter, startGame } from "./client.js";

/** Calls `inspect(name)` on each screen. `tab` needs `installClock`. */
export async function walkScreens(t, server, tab, inspect) {
  const { page } = tab;
  const open = (query) => page.goto(`${server.url}/${query}`);
  await inspect("home");

  await tab.press("Quick match");
  await tab.says(/Finding an opponent/);
  await page.clock.fastForward(6000);
  await tab.sees("Nobody else");
  await inspect("seeking");
  await tab.press("Leave");

  await tab.press("Play a friend");
  await page.goto(`${await tab.inviteLink()}&again`);
  await tab.button("Join as a second player").waitFor();
  await inspect("waiting");

  await open(`?room=${(await startGame(t, server)).room}`);
  await tab.says(/room is full/);
  await inspect("full");

  await open("?room=00000000");
  await tab.says(/no such room/);
  await inspect("unknown");

  const ada = await enter(t, server, { type: "create", name: "Ada", clock: { initial_ms: 600_000 } });
  await open(`?room=${ada.room}`);
  await tab.says(/Ada is waiting/);
  await inspect("invite");

  await tab.field("Your name").fill("Bo");
  await tab.press("Join game");
  await tab.says(/X's turn/);
  const script = {
    async move(cell) {
      await ada.stateWhere(({ turn }) => turn === "X");
      await ada.request({ type: "move", cell });
    },
  };
  await takeTurns([script, tab], [0, 1, 2, 4, 3, 5, 7, 6, 8]);
  await tab.shows(".OX XOO OXX");
  await inspect("playing");

  await ada.request({ type: "new_game" });
  await tab.press("Resign");
  await tab.button("Decline").waitFor();
  await inspect("asking");
  await tab.press("Keep playing");

  await ada.request({ type: "leave" });
  await tab.button("Claim win").waitFor();
  await inspect("away");

  await ada.request({ type: "resume", room: ada.room, token: ada.token });
  await takeTurns([tab, script], [0, 1, 2]);
  await tab.says(/You win/);
  await inspect("finished");

  await tab.press("Review");
  await tab.press("Show that move");
  await inspect("review");

  await tab.press("Back to the room");
  await tab.says(/You win/);
  await server.stop();
  await tab.says(/Reconnecting/);
  await tab.square(4).dispatchEvent("click");
  await tab.alerts(/offline/);
  await inspect("offline");
}
