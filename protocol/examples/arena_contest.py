"""Plays arena.py's games, in a tournament that the server pairs, times and counts."""

from __future__ import annotations

import asyncio
import contextlib
import http.client
import itertools
import json
import os
import secrets
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, Awaitable

from arena_processes import Processes, WatchedEngine
from arena_report import Entrant, describe_fault, numbers_in, show_progress
from bot import Fault, Link, Message, Stop, bypass_proxy_if_local, play_game

MOST_TRIES = 40  # About 20 s of a server that cannot be reached.
MOST_SECONDS_TO_COUNT = 5  # A server counts a result within one.
CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")

Pair = tuple[int, int]


@dataclass
class Site:
    page: str
    socket: str

    async def get(self, path: str, most_tries: int = 1) -> Message:
        def fetch() -> Message:
            bypass_proxy_if_local(self.page)
            with urllib.request.urlopen(f"{self.page}/api/{path}", timeout=10) as answer:
                return json.load(answer)

        try:
            return await asyncio.to_thread(fetch)
        except (OSError, ValueError, http.client.HTTPException) as error:
            if most_tries <= 1 or isinstance(error, urllib.error.HTTPError) and error.code == 404:
                raise Stop(f"cannot read {self.page}/api/{path}: {error}") from None
        await asyncio.sleep(0.5)
        return await self.get(path, most_tries - 1)


async def together(*awaitables: Awaitable[Any]) -> None:
    """As gather, but if one fails or this is cancelled, all have ended before it returns."""
    tasks = [asyncio.ensure_future(each) for each in awaitables]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
    finally:
        for task in tasks:
            task.cancel()
        endings = await asyncio.gather(*tasks, return_exceptions=True)
    for ending in endings:
        if isinstance(ending, Exception):
            raise ending


def games_at_once() -> int:
    """An engine may think in its opponent's time, so a game takes two cores. With less, clocks would be unfair."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError):  # A container may be shown more cores than its quota lets it use.
        quota, period = map(int, CPU_QUOTA.read_text().split())
        cores = min(cores, quota // period)
    return max(1, cores // 2)


def loss_key(loser: int, winner: int, game: Message) -> tuple[Any, ...]:
    """An exported game does not name its room, so this is what ties it to the last state that its loser saw."""
    return loser, winner, game["outcome"]["reason"], *game["moves"]


def as_exported(state: Message, x: Entrant, o: Entrant) -> Message:
    """A game's last state in the form that the server's export will give it."""
    now = datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    players = {mark: {"name": it.name, "bot": None, "entrant": it.number} for mark, it in zip("XO", (x, o))}
    return {**{key: state[key] for key in ("game", "variant", "moves", "outcome")}, "ended_at": now, "players": players}


class Contest:
    def __init__(self, site: Site, processes: Processes, entrants: list[Entrant], games_per_pair: int) -> None:
        self.site, self.processes, self.entrants, self.games_per_pair = site, processes, entrants, games_per_pair
        self.most_tries = MOST_TRIES
        self.organiser = Link(site.socket, MOST_TRIES)
        self.code = self.token = ""
        self.by_number: dict[int, Entrant] = {}
        self.unplayed = Counter[Pair]()
        self.playing: set[int] = set()
        self.games: list[Message] = []  # The last export, and those that were seen to end since.
        self.faults: dict[tuple[Any, ...], list[str]] = defaultdict(list)
        self.game_ended, self.pairing = asyncio.Condition(), asyncio.Lock()

    async def open(self, settings: Message) -> None:
        request = {"type": "create_tournament", "title": "Arena", "games_per_pair": self.games_per_pair, **settings}
        created = await self.organiser.ask(request)
        self.code, self.token = created["tournament"], created["token"]
        for entrant in self.entrants:
            entrant.token = secrets.token_urlsafe(16)
            request = {"type": "enter", "tournament": self.code, "name": entrant.name, "token": entrant.token}
            entrant.number = (await self.organiser.ask(request))["you"]
            self.by_number[entrant.number] = entrant
        await self.manage("start")

    async def manage(self, action: str, **fields: int) -> Message:
        request: Message = {"type": "manage", "tournament": self.code, "token": self.token, "action": action}
        return await self.organiser.ask({**request, **fields})

    async def read(self, path: str = "") -> Message:
        return await self.site.get(f"tournaments/{self.code}{path}", self.most_tries)

    async def remove_strangers(self) -> None:
        """Anyone who has the link can enter, and would be paired with an engine whose opponent is on its way."""
        for row in (await self.read())["entrants"]:
            if row["entrant"] not in self.by_number:
                await self.manage("remove", entrant=row["entrant"])

    async def play(self) -> None:
        """The server's games say what is left, so a pairing that went astray is played in the next pass."""
        schedule = Counter(dict.fromkeys(itertools.combinations(sorted(self.by_number), 2), self.games_per_pair))
        self.unplayed = schedule.copy()
        while self.unplayed:
            await together(*(self.host_games() for _ in range(min(games_at_once(), len(self.entrants) // 2))))
            self.games = await self.counted_games()
            self.unplayed = schedule - Counter((min(numbers_in(game)), max(numbers_in(game))) for game in self.games)

    async def host_games(self) -> None:
        """Plays one game after another, over two connections that the entrants take turns to use."""
        links = [Link(self.site.socket, MOST_TRIES) for _ in range(2)]
        try:
            while pair := await self.take_free_pair():
                await self.play_pair(links, [self.by_number[number] for number in pair])
                await together(*(link.ask({"type": "leave"}) for link in links))
                async with self.game_ended:
                    self.playing.difference_update(pair)
                    self.game_ended.notify_all()
        finally:
            await together(*(link.close() for link in links))

    async def take_free_pair(self) -> Pair | None:
        """The pair with the most games left goes first, so that a table that is cut short is fair."""
        async with self.game_ended:
            while self.unplayed:
                free = [pair for pair in self.unplayed if self.playing.isdisjoint(pair)]
                if free:
                    pair = max(free, key=self.unplayed.__getitem__)
                    self.unplayed -= Counter([pair])
                    self.playing.update(pair)
                    return pair
                await self.game_ended.wait()
        return None

    async def play_pair(self, links: list[Link], pair: list[Entrant]) -> None:
        start = self.processes.engine_or_stand_in
        async with start(pair[0].command) as first, start(pair[1].command) as second:
            await together(first.finish_starting(), second.finish_starting())
            if not await self.seat(links, pair):
                return
            await together(self.play_side(links[0], first, *pair), self.play_side(links[1], second, *pair[::-1]))
        state = links[0].state
        self.games.append(as_exported(state, *(pair if state["you"] == "X" else pair[::-1])))
        show_progress(len(self.games), self.games_per_pair * len(self.entrants) * (len(self.entrants) - 1) // 2)

    async def seat(self, links: list[Link], pair: list[Entrant]) -> bool:
        """Only one pair seeks at a time, so the server has nobody else to offer. False if it found someone."""
        async with self.pairing:
            rooms = []
            for link, entrant in zip(links, pair):
                joined = await link.ask({"type": "match", "tournament": self.code, "token": entrant.token})
                rooms.append(joined["room"])
            if rooms[0] != rooms[1]:
                await together(*(link.ask({"type": "leave"}) for link in links))
                await self.remove_strangers()
            return rooms[0] == rooms[1]

    async def play_side(self, link: Link, engine: WatchedEngine, entrant: Entrant, opponent: Entrant) -> None:
        async def think(state: Message) -> int:
            began = time.monotonic()
            try:
                return await engine.think(state)
            finally:
                entrant.slowest_move = max(entrant.slowest_move, time.monotonic() - began)

        while (await link.next_state())["status"] == "waiting":
            pass
        socket = link.socket
        fault = await play_game(link, think)
        state = link.state
        if state["outcome"]["winner"] == state["you"]:
            return
        if not fault and state["outcome"]["reason"] in ("timeout", "abandonment"):
            if engine.process.poll() is not None:  # A child that held its output open has hidden this until now.
                fault = await engine.crash()
            elif link.socket is not socket:
                fault = Fault("timeout", "its time ran out, perhaps because the arena had to reconnect")
            elif len(state["moves"]) < 2:
                fault = Fault("timeout", "its time ran out before its first move; does it flush each line?")
            else:
                fault = Fault("timeout", "its time ran out")
        if fault:
            self.faults[loss_key(entrant.number, opponent.number, state)].append(fault.kind)
            engine.read_errors()
            print(describe_fault(entrant, opponent, fault, state, engine.errors), file=sys.stderr)

    async def counted_games(self) -> list[Message]:
        """The export, once it has every game that was seen to end."""
        await self.remove_strangers()
        deadline = time.monotonic() + MOST_SECONDS_TO_COUNT
        while (await self.read())["played"] < len(self.games) and time.monotonic() < deadline:
            await asyncio.sleep(0.05)
        page = await self.read("/games")
        games = page["games"]
        while page["next"] is not None:
            page = await self.read(f"/games?after={urllib.parse.quote(str(page['next']))}")
            games += page["games"]
        return games

    async def close(self) -> None:
        """Ends the tournament. The games are already known, so a server that has gone is not waited for."""
        self.most_tries = self.organiser.most_tries = 2
        try:
            await self.manage("end")
            self.games = await self.counted_games()
        finally:
            await self.organiser.close()

    def games_with_faults(self) -> list[Message]:
        games = []
        for game in self.games:
            x, o = numbers_in(game)
            kinds = self.faults[loss_key(o, x, game) if game["outcome"]["winner"] == "X" else loss_key(x, o, game)]
            if kinds:
                games.append({**game, "fault": kinds.pop(0)})
            elif game["outcome"]["reason"] != "timeout" or not self.playing & {x, o}:
                games.append(game)  # What is left out ran out of time because the arena was interrupted.
        return games
