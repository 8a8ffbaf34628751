import { Server } from "boardgame.io/dist/cjs/server.js";
import { game } from "./boardgame-game.js";

const server = Server({ games: [game], origins: [] });
// run() takes no host, and would listen on every interface.
const listen = server.app.listen.bind(server.app);
server.app.listen = (port, listening) => listen(port, "127.0.0.1", listening);
const { appServer } = await server.run(0);
console.log(`listening on http://127.0.0.1:${appServer.address().port}`);
