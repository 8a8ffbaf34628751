#!/usr/bin/env python3
"""Plays one game: bot.py [--url URL] create | join CODE | match | computer

Needs the websockets package, 10.4 or later. Make it yours by rewriting choose().
"""

import argparse
import asyncio
import json
import random
import secrets
import sys
from typing import Any

import websockets

Message = dict[str, Any]


def choose(state: Message) -> int:
    return random.choice(state["legal"])


async def play(url: str, first_request: Message) -> Message:
    """Returns the game's last state, however often the connection drops."""
    entry = first_request
    while True:
        try:
            async with websockets.connect(url) as socket:
                await socket.send(json.dumps(entry))
                async for text in socket:
                    message = json.loads(text)
                    kind, code = message["type"], message.get("code")
                    if kind == "joined":
                        print("room", message["room"], flush=True)
                        entry = {"type": "resume", "room": message["room"], "token": message["token"]}
                    elif kind == "state" and message["status"] == "finished":
                        return message
                    elif kind == "state" and message["turn"] == message["you"]:
                        # A state may come twice. The guards turn the second move into a harmless "stale".
                        guards = {"game": message["game"], "ply": len(message["moves"])}
                        await socket.send(json.dumps({"type": "move", "cell": choose(message), **guards}))
                    elif code == "room_not_found" and first_request["type"] == "match":
                        entry = first_request  # A place in the queue does not outlive its connection.
                        break
                    elif code in ("unavailable", "rate_limited"):
                        break
                    elif kind == "error" and code != "stale":
                        sys.exit(f"{code}: {message['message']}")
        except (OSError, asyncio.TimeoutError, websockets.WebSocketException):
            pass
        print(f"reconnecting to {url}", file=sys.stderr)
        await asyncio.sleep(random.uniform(0.2, 0.8))


def main() -> None:
    parser = argparse.ArgumentParser(description="Plays one game of Recursive Tic-Tac-Toe.")
    parser.add_argument("--url", default="ws://localhost:8080/ws")
    parser.add_argument("mode", choices=["create", "join", "match", "computer"])
    parser.add_argument("code", nargs="?", help="the room to join")
    args = parser.parse_args()
    request = {
        "create": {"type": "create"},
        # With a token of our own, a join whose reply was lost can be sent again.
        "join": {"type": "join", "room": args.code, "token": secrets.token_urlsafe(16)},
        "match": {"type": "match"},
        "computer": {"type": "create", "opponent": "bot"},
    }[args.mode]
    state = asyncio.run(play(args.url, {**request, "name": "bot.py"}))
    outcome = state["outcome"]
    print(f"played {state['you']}, winner {outcome['winner'] or 'nobody'} by {outcome['reason']}")


if __name__ == "__main__":
    main()
