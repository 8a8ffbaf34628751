"""The processes that arena.py starts, and the means by which none outlives it."""

from __future__ import annotations

import asyncio
import contextlib
import ctypes
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, AsyncIterator

from bot import Engine, Stop

KEPT_ERROR_BYTES = 2000
MOST_SECONDS_TO_START = 1
SET_PARENT_DEATH_SIGNAL, SET_CHILD_SUBREAPER = 1, 36  # From <linux/prctl.h>.

# Other systems lack it. There a process can escape by leaving its engine's group, and the server outlives a SIGKILL.
prctl: Any = ctypes.CDLL(None).prctl if sys.platform == "linux" else lambda option, value: None


def die_with_parent() -> None:
    prctl(SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)


def find_server() -> str:
    folders = [str(Path(__file__).resolve().parent / "../../build"), "build", *os.get_exec_path()]
    program = shutil.which("tictactoe-server", path=os.pathsep.join(folders))
    if not program:
        raise Stop("tictactoe-server is in neither build/ nor PATH; ./run build makes it")
    return os.path.abspath(program)


class WatchedEngine(Engine):
    """An engine of which the end of the standard error is kept."""

    errors = b""

    async def finish_starting(self) -> None:
        """Waits until it is idle, so that loading an interpreter is not charged to its first move."""
        deadline = time.monotonic() + MOST_SECONDS_TO_START
        while is_busy(self.process.pid) and time.monotonic() < deadline:
            await asyncio.sleep(0.001)

    def read_errors(self) -> None:
        data = self.process.stderr.read(1 << 20)  # None means that there is nothing yet.
        if data == b"":
            asyncio.get_running_loop().remove_reader(self.process.stderr)
        self.errors = (self.errors + (data or b""))[-KEPT_ERROR_BYTES:]


class Processes:
    """Each process that it starts leads a session. Their orphans are handed to this one, which ends them."""

    def __init__(self) -> None:
        self.engines: set[Engine] = set()
        self.server: subprocess.Popen[str] | None = None
        # A server's settings would reach both the arena's own server and the built-in bots.
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("TTT_")}
        prctl(SET_CHILD_SUBREAPER, 1)

    def start_server(self) -> str:
        """Returns its URL."""
        flags = "--host 127.0.0.1 --port 0 --store memory --no-rate-limits --log-level warn".split()
        options: dict[str, Any] = {"env": self.environment, "preexec_fn": die_with_parent, "start_new_session": True}
        self.server = subprocess.Popen([find_server(), *flags], stdout=subprocess.PIPE, text=True, **options)
        announcement = self.server.stdout.readline() if self.server.stdout else ""
        if not announcement.startswith("listening on "):
            raise Stop("the arena's own server did not start")
        return announcement.split()[-1]

    @contextlib.asynccontextmanager
    async def engine(self, command: str) -> AsyncIterator[WatchedEngine]:
        loop = asyncio.get_running_loop()
        engine = WatchedEngine(command, stderr=subprocess.PIPE, env=self.environment)
        self.engines.add(engine)
        try:
            async with engine:
                with engine.process.stderr as errors:
                    os.set_blocking(errors.fileno(), False)
                    loop.add_reader(errors, engine.read_errors)
                    try:
                        yield engine
                    finally:
                        engine.read_errors()
                        loop.remove_reader(errors)
        finally:
            self.engines.remove(engine)
            self.end_strays()

    @contextlib.asynccontextmanager
    async def engine_or_stand_in(self, command: str) -> AsyncIterator[WatchedEngine]:
        """A program that has gone, as it may while it is rebuilt, is replaced by one that says so and crashes."""
        async with contextlib.AsyncExitStack() as stack:
            try:
                engine = await stack.enter_async_context(self.engine(command))
            except Stop as stop:
                stand_in = shlex.join(["/bin/sh", "-c", 'printf %s "$0" >&2; exit 127', str(stop)])
                engine = await stack.enter_async_context(self.engine(stand_in))
            yield engine

    def end_strays(self) -> None:
        """Ending one may hand over its own children, so this goes on until there is none."""
        in_use = [self.server, *(each for engine in self.engines for each in (engine.process, engine.guard))]
        sessions = {process.pid for process in in_use if process}
        while strays := [child for child in children_of(os.getpid()) if os.getsid(child) not in sessions]:
            for stray in strays:
                os.kill(stray, signal.SIGKILL)
                os.waitpid(stray, 0)

    def close(self) -> None:
        if self.server:
            self.server.terminate()
            self.server.wait()
        self.end_strays()


def read_threads(pid: int, file: str) -> list[str]:
    """What Linux says of each thread of a process, or as much of that as was read before the process ended."""
    texts = []
    with contextlib.suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            texts.append(Path(f"/proc/{pid}/task/{thread}/{file}").read_text(errors="replace"))
    return texts


def children_of(pid: int) -> list[int]:
    return [int(child) for text in read_threads(pid, "children") for child in text.split()]


def is_busy(pid: int) -> bool:
    """Whether it, or any process that it started, is running or waiting for the disk."""
    states = [text.rpartition(") ")[2][:1] for text in read_threads(pid, "stat")]
    return "R" in states or "D" in states or any(map(is_busy, children_of(pid)))
