// Every sentence that the page makes. Each is whole in words/, and is never pieced together elsewhere.
export * from "./words/common.js";
export * from "./words/game.js";
export * from "./words/lobby.js";
export * from "./words/review.js";
export * from "./words/tournament.js";
