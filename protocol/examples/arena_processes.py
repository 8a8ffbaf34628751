"""The processes that arena.py starts, and the means by which none outlives it."""

from __future__ import annotations

import asyncio
import contextlib
import ctypes
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any, AsyncIterator

from bot import Engine, Stop

KEPT_ERROR_BYTES = 2000
SET_PARENT_DEATH_SIGNAL, SET_CHILD_SUBREAPER = 1, 36  # From <linux/prctl.h>.

# Other systems lack it, and there a process escapes if it leaves its engine's group or the arena is killed outright.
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
        engine = WatchedEngine(command, stderr=subprocess.PIPE, env=self.environment, preexec_fn=die_with_parent)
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

    def end_strays(self) -> None:
        """Ending one may hand over its own children, so this goes on until there is none."""
        in_use = [self.server, *(engine.process for engine in self.engines)]
        sessions = {process.pid for process in in_use if process}
        while strays := [child for child in children() if os.getsid(child) not in sessions]:
            for stray in strays:
                os.kill(stray, signal.SIGKILL)
                os.waitpid(stray, 0)

    def close(self) -> None:
        if self.server:
            self.server.terminate()
            self.server.wait()
        self.end_strays()


def children() -> list[int]:
    """Only the main thread starts processes, and it is the one that is handed orphans."""
    listing = Path(f"/proc/self/task/{os.getpid()}/children")
    return [int(child) for child in listing.read_text().split()] if listing.exists() else []
