#!/usr/bin/env python3
"""Runs a round robin among engines, as a tournament on a server, and prints the table."""

from __future__ import annotations

import argparse
import asyncio
import contextlib
import json
import math
import os
import re
import shlex
import signal
import sys
from pathlib import Path

from arena_contest import Contest, Site
from arena_processes import Processes, find_server
from arena_report import Entrant, report, standings_of
from bot import Message, Stop

# An engine has a second for its first move and 100 ms for each other, with some to spare.
DEFAULT_CLOCK = {"initial_ms": 2000, "increment_ms": 150}
MOST_GAMES = 20_000  # A server ends a tournament there.
INTERRUPTED = 130


def read_command_line() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("entrants", nargs="+", metavar="NAME=COMMAND", help="or a built-in level, such as expert")
    parser.add_argument("--variant", default="recursive", help="default: %(default)s")
    parser.add_argument("--games", type=int, default=2, metavar="N", help="for each pair (default: %(default)s)")
    parser.add_argument("--move-ms", type=int, metavar="MS", help="for each move (default: 2 s, and 150 ms a move)")
    parser.add_argument("--url", help="a server to play on (default: one of its own)")
    parser.add_argument("--output", type=Path, metavar="FILE", help="write the standings and the games as JSON")
    args = parser.parse_intermixed_args()
    if len(args.entrants) < 2:
        parser.error("a tournament needs two entrants")
    if args.games < 1:
        parser.error("--games must be 1 or more")
    if args.games * math.comb(len(args.entrants), 2) > MOST_GAMES:
        parser.error(f"a tournament holds at most {MOST_GAMES} games, so lower --games")
    if args.output:
        try:
            check_writable(args.output)
        except OSError as error:
            parser.error(f"cannot write {args.output}: {error.strerror}")
    return args


def check_writable(path: Path) -> None:
    """It leaves the file as it was, in case the tournament is refused."""
    is_new = not os.path.lexists(path)
    if not path.is_fifo():  # Closing a pipe would end its reader's input.
        path.open("a").close()
    if is_new:
        path.unlink()


def read_entrants(texts: list[str], variant: Message) -> list[Entrant]:
    """A name that comes again is numbered, so that an engine can play itself."""
    entrants: dict[str, Entrant] = {}
    for text in texts:
        name, equals, command = (part.strip() for part in text.partition("="))
        if not equals and name.lower() in variant["levels"]:
            name = name.lower()
            command = shlex.join([find_server(), "--engine", name, "--variant", variant["variant"]])
        if not name or not command:
            levels = ", ".join(variant["levels"])
            raise Stop(f"{text!r} is neither NAME=COMMAND nor a level of {variant['variant']}: {levels}")
        choices = [name, *(f"{name} {number}" for number in range(2, len(texts) + 1))]
        name = next(choice for choice in choices if choice not in entrants)
        entrants[name] = Entrant(name, command)
    return list(entrants.values())


def site_at(url: str) -> Site:
    """Either of a server's addresses will do: its page's, or its WebSocket's."""
    address = re.fullmatch(r"(?:ws|http)(s?://[^?#]+?)(?:/ws)?/?(?:[?#].*)?", url.strip())
    if not address:
        raise Stop(f"{url} isn't a server's URL, such as ws://localhost:8080/ws")
    return Site(page=f"http{address[1]}", socket=f"ws{address[1]}/ws")


async def run(args: argparse.Namespace, processes: Processes) -> int:
    site = site_at(args.url or processes.start_server())
    variants = {each["variant"]: each for each in (await site.get("variants"))["variants"]}
    variant = variants.get(args.variant.strip().lower())
    if not variant:
        raise Stop(f"--variant must be one of {', '.join(variants)}")
    entrants = read_entrants(args.entrants, variant)
    for entrant in entrants:
        async with processes.engine(entrant.command):  # One that cannot be started is refused before any game.
            pass

    clock = DEFAULT_CLOCK if args.move_ms is None else {"initial_ms": args.move_ms, "per_move": True}
    contest = Contest(site, processes, entrants, args.games)
    await contest.open({"variant": variant["variant"], "clock": clock})
    print(f"watch at {site.page}/?tournament={contest.code}", flush=True)
    status, why = 0, ""
    try:
        await contest.play()
    except asyncio.CancelledError:
        status, why = INTERRUPTED, "interrupted: the table has the games that were finished"
    except (Stop, OSError) as error:
        status, why = 1, f"stopped early: {error}"
    # Neither a lost server nor a second signal costs the table.
    with contextlib.suppress(Stop, asyncio.CancelledError):
        await contest.close()

    games = contest.games_with_faults()
    try:  # The file comes first, because the terminal may have gone.
        if args.output:
            args.output.write_text(json.dumps({"standings": standings_of(entrants, games), "games": games}) + "\n")
    except OSError as error:
        status, why = 1, f"cannot write {args.output}: {error.strerror}"
    print(report(entrants, games), flush=True)
    if why:
        print(why, file=sys.stderr)
    return status


async def run_until_signalled(args: argparse.Namespace) -> int:
    with contextlib.closing(Processes()) as processes:
        running = asyncio.create_task(run(args, processes))
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN:  # nohup is obeyed.
                asyncio.get_running_loop().add_signal_handler(number, running.cancel)
        return await running


def main() -> None:
    try:
        sys.exit(asyncio.run(run_until_signalled(read_command_line())))
    except (Stop, OSError) as error:
        sys.exit(str(error))
    except asyncio.CancelledError:
        sys.exit(INTERRUPTED)


if __name__ == "__main__":
    main()
