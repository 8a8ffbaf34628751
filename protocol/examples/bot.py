#!/usr/bin/env python3
"""A bot to build on: rewrite choose(), and leave the rest. Needs the websockets package, 10.4 or later."""

import argparse
import asyncio
import json
import os
import random
import secrets
import sys
from typing import Any
from urllib.parse import urlsplit

import websockets

Message = dict[str, Any]


def choose(state: Message) -> int:
    """Returns the cell to play, which must be in state["legal"]."""
    return random.choice(state["legal"])


# Nothing below this line needs to change.


def score(state: Message) -> tuple[int, int, int]:
    """Our wins, losses and draws in this room."""
    you, opponent = ("X", "O") if state["you"] == "X" else ("O", "X")
    return state["players"][you]["wins"], state["players"][opponent]["wins"], state["draws"]


async def play(url: str, first_request: Message, games: int) -> Message:
    """Returns the last game's last state, however often the connection drops."""
    entry, reported_game = first_request, 0
    while True:
        why = "the connection closed"
        try:
            async with websockets.connect(url) as socket:
                await socket.send(json.dumps(entry))
                async for text in socket:
                    message = json.loads(text)
                    kind, code, you = message["type"], message.get("code"), message.get("you")
                    if kind == "joined":
                        print("room", message["room"], flush=True)
                        entry = {"type": "resume", "room": message["room"], "token": message["token"]}
                    elif kind == "state" and message["turn"] == you:
                        # A state may come twice. The guards turn the second move into a harmless "stale".
                        guards = {"game": message["game"], "ply": len(message["moves"])}
                        await socket.send(json.dumps({"type": "move", "cell": choose(message), **guards}))
                    elif kind == "state" and message["status"] == "finished":
                        if reported_game != message["game"]:
                            reported_game, outcome = message["game"], message["outcome"]
                            winner = outcome["winner"] or "nobody"
                            print(f"played {you}, winner {winner} by {outcome['reason']}", flush=True)
                        if sum(score(message)) >= games:
                            return message
                        if not message["players"][you]["wants_new_game"]:
                            await socket.send(json.dumps({"type": "new_game", "game": message["game"]}))
                    elif code == "room_not_found" and first_request["type"] == "match":
                        # A place in the queue does not outlive its connection, so ask for a new one.
                        entry, reported_game, why = first_request, 0, message["message"]
                        break
                    elif code in ("unavailable", "rate_limited"):
                        why = message["message"]
                        break
                    elif kind == "error" and code not in ("stale", "not_playing"):  # Those only mean "too late".
                        sys.exit(f"{code}: {message['message']}")
        except websockets.InvalidURI as error:
            sys.exit(str(error))
        except (OSError, EOFError, asyncio.TimeoutError, websockets.WebSocketException) as error:
            why = str(error) or type(error).__name__
        print(f"reconnecting to {url}: {why}", file=sys.stderr)
        await asyncio.sleep(random.uniform(0.2, 0.8))


def main() -> None:
    parser = argparse.ArgumentParser(description="Plays tic-tac-toe on a server.")
    parser.add_argument("mode", choices=["create", "join", "match", "computer"])
    parser.add_argument("code", nargs="?", help="the room to join")
    parser.add_argument("--url", default="ws://localhost:8080/ws")
    parser.add_argument("--name", default="bot.py")
    parser.add_argument("--variant", help="recursive (default), classic, three_marks or ultimate")
    parser.add_argument("--level", help="the computer's: easy, medium (default), hard, and perfect or expert")
    parser.add_argument("--games", type=int, metavar="N", help="play N games, then print the score")
    parser.add_argument("--move-ms", type=int, metavar="MS", help="whoever takes longer over a move loses")
    args = parser.parse_intermixed_args()
    if args.games is not None and args.games < 1:
        parser.error("--games must be 1 or more")
    if urlsplit(args.url).hostname in ("localhost", "127.0.0.1", "::1"):
        os.environ["no_proxy"] = "*"  # From version 15, websockets would send even this through http_proxy.

    clock = None if args.move_ms is None else {"initial_ms": args.move_ms, "per_move": True}
    given = {"variant": args.variant, "level": args.level, "clock": clock}
    settings = {field: value for field, value in given.items() if value is not None}
    request = {
        "create": {"type": "create", **settings},
        # With a token of our own, a join whose reply was lost can be sent again.
        "join": {"type": "join", "room": args.code, "token": secrets.token_urlsafe(16)},
        "match": {"type": "match", **settings},
        "computer": {"type": "create", "opponent": "bot", **settings},
    }[args.mode]
    state = asyncio.run(play(args.url, {**request, "name": args.name}, args.games or 1))
    if args.games:
        print("score: {} won, {} lost, {} drawn".format(*score(state)))


if __name__ == "__main__":
    main()
