"""What arena.py prints. The table is worked out from the games, so the two cannot disagree."""

from __future__ import annotations

import itertools
import math
import statistics
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass

from bot import Fault, Message, place_of

SHOWN_ERROR_LINES = 10
WIN, DRAW, LOSS = 1.0, 0.5, 0.0


@dataclass
class Entrant:
    name: str
    command: str
    number: int = 0
    token: str = ""
    slowest_move: float = 0  # In seconds.


def numbers_in(game: Message) -> tuple[int, int]:
    """The entrants who were X and O."""
    return game["players"]["X"]["entrant"], game["players"]["O"]["entrant"]


def show_progress(played: int, total: int) -> None:
    """A terminal has one line that changes, and a log has a line for each tenth."""
    if sys.stderr.isatty():
        print(f"{played} of {total} games", end="\n" if played == total else "\r", file=sys.stderr, flush=True)
    elif played * 10 // total != (played - 1) * 10 // total:
        print(f"{played} of {total} games", file=sys.stderr)


def describe_fault(entrant: Entrant, opponent: Entrant, fault: Fault, state: Message, errors: bytes) -> str:
    lines = [
        f"{entrant.name} forfeits as {state['you']} against {opponent.name}, by {fault}",
        f"  moves so far, as ROW COLUMN: {', '.join(map(place_of, state['moves'])) or 'none'}",
    ]
    for line in errors.decode(errors="replace").expandtabs().splitlines()[-SHOWN_ERROR_LINES:]:
        lines.append("  stderr: " + "".join(each if each.isprintable() else "?" for each in line))
    return "\n".join(lines)


def results_in(games: list[Message]) -> dict[int, dict[int, list[float]]]:
    """What each entrant scored in each game against each other."""
    results: dict[int, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for game in games:
        x, o = numbers_in(game)
        for_x = {"X": WIN, None: DRAW, "O": LOSS}[game["outcome"]["winner"]]
        results[x][o].append(for_x)
        results[o][x].append(WIN - for_x)
    return results


def standings_of(entrants: list[Entrant], games: list[Message]) -> list[Message]:
    """In the form and the order of a tournament's `entrants`."""
    results = results_in(games)
    scores = {entrant.number: list(itertools.chain(*results[entrant.number].values())) for entrant in entrants}
    rows = []
    for entrant in sorted(entrants, key=lambda it: (-sum(scores[it.number]), len(scores[it.number]), it.number)):
        own = scores[entrant.number]
        rank = 1 + sum(sum(others) > sum(own) for others in scores.values())
        counts = {"wins": own.count(WIN), "draws": own.count(DRAW), "losses": own.count(LOSS)}
        rows.append(
            {"entrant": entrant.number, "name": entrant.name, "rank": rank, "points": sum(own), **counts, "room": None}
        )
    return rows


def columns_for(scores: list[float]) -> list[str]:
    """The games won, drawn and lost, and the mean score with its standard error."""
    mean = f"{statistics.fmean(scores):.1%}" if scores else "-"
    error = f" ± {100 * statistics.stdev(scores) / math.sqrt(len(scores)):.1f}" if len(scores) > 1 else ""
    return [*(str(scores.count(result)) for result in (WIN, DRAW, LOSS)), mean + error]


def aligned(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def count_distinct(games: list[Message]) -> int:
    return len({(*numbers_in(game), *game["moves"]) for game in games})


def report(entrants: list[Entrant], games: list[Message]) -> str:
    by_number, results = {entrant.number: entrant for entrant in entrants}, results_in(games)
    games_of, faults = defaultdict(list), Counter[int]()
    for game in games:
        x, o = numbers_in(game)
        games_of[frozenset((x, o))].append(game)
        faults[o if game["outcome"]["winner"] == "X" else x] += "fault" in game

    table = [["rank", "entrant", "won", "drawn", "lost", "score", "faults", "slowest move"]]
    ranked = []
    for row in standings_of(entrants, games):
        entrant = by_number[row["entrant"]]
        ranked.append(entrant)
        scores = list(itertools.chain(*results[entrant.number].values()))
        conduct = [str(faults[entrant.number]), f"{entrant.slowest_move * 1000:.0f} ms"]
        table.append([str(row["rank"]), entrant.name, *columns_for(scores), *conduct])

    pairs = [["pair", "won", "drawn", "lost", "score", "distinct"]]
    for first, second in itertools.combinations(ranked, 2):
        if scores := results[first.number][second.number]:
            distinct = count_distinct(games_of[frozenset((first.number, second.number))])
            pairs.append([f"{first.name} against {second.name}", *columns_for(scores), str(distinct)])

    distinct = count_distinct(games)
    caution = " A repeated game proves nothing new, so the errors are too small." if distinct < len(games) else ""
    return f"\n{aligned(table)}\n\n{aligned(pairs)}\n\n{distinct} of {len(games)} games were distinct.{caution}"
