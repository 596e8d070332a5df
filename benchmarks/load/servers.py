"""The server processes that are measured."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

ARENA = ("-c", "from arena.cli.main import main; main()")


class MeasuredServer:
    """A server's process, whose CPU time and memory can be read."""

    def __init__(self, process: "subprocess.Popen[str]", port: int, start_seconds: float) -> None:
        self.port = port
        self.start_seconds = start_seconds
        self._process = psutil.Process(process.pid)
        self._child = process

    def cpu_seconds(self) -> float:
        """Return the CPU time of all its threads, in user space and in the kernel."""
        times = self._process.cpu_times()
        return float(times.user + times.system)

    def megabytes(self) -> float:
        return float(self._process.memory_info().rss / 1e6)

    @contextmanager
    def unable_to_write(self) -> Iterator[None]:
        """Make its every write to a file fail, as on a full disk. Only Linux can."""
        before = self._process.rlimit(psutil.RLIMIT_FSIZE)
        self._process.rlimit(psutil.RLIMIT_FSIZE, (0, before[1]))
        try:
            yield
        finally:
            self._process.rlimit(psutil.RLIMIT_FSIZE, before)

    def seconds_to_stop(self) -> float:
        began = time.perf_counter()
        self._child.terminate()
        self._child.wait()
        return time.perf_counter() - began


@contextmanager
def started(*arguments: str, **settings: str) -> Iterator[MeasuredServer]:
    """Run Python with those arguments and variables, and yield it once it prints its address."""
    began = time.perf_counter()
    command, env = [sys.executable, "-u", *arguments], os.environ | settings
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            for line in process.stdout or ():
                if address := re.search(r"http://127\.0\.0\.1:(\d+)", line):
                    yield MeasuredServer(process, int(address[1]), time.perf_counter() - began)
                    return
            raise RuntimeError("The server did not start.")
        finally:
            process.kill()


@contextmanager
def arena(
    database: Path, url: str | None = None, limited: bool = False
) -> Iterator[MeasuredServer]:
    """Run `arena serve` on SQLite in that file, or on `url`. Only `limited` keeps its limits."""
    flags = ("serve", "--host", "127.0.0.1", "--port", "0", "--db", url or str(database))
    lifted = {} if limited else {"RATE_LIMITS": "off", "MAX_WAITS": "5000"}
    with started(*ARENA, *flags, ARENA_DATA=str(database.parent), **lifted) as server:
        yield server
