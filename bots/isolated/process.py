"""Starts a bot's process, and ends it if it is late, takes too much memory or is left behind."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any, Literal, TextIO

import psutil

from arena.files.environment import positive_number

TICK_SECONDS = 0.05
IDLE_TICK_SECONDS = 0.9  # between games, when there is no reply to wait for
EXIT_SECONDS = 2.0  # for a process that is asked to end
IDLE_SECONDS = 600.0  # a cluster's workers outlive the run that started the process
MEMORY_VARIABLE = "ARENA_BOT_MEMORY_MB"
_START = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from bots.isolated.child import main; main(int(sys.argv[1]))"
)
# Kills its process group once its input closes, as that does however the arena ends. No thread of
# the bot's process could: code that hangs in C may never let another thread run.
_GUARD = ("/bin/sh", "-c", "trap '' INT TERM HUP; read line; kill -s KILL 0")


class ProcessFailure(Exception):
    """A bot's process has ended, or has been ended."""

    def __init__(self, fault: Literal["late", "crashed"], how: str) -> None:
        super().__init__(fault, how)
        self.fault = fault
        self.how = how

    def __str__(self) -> str:
        return self.how


class BotProcess:
    """A process that answers one message at a time.

    It has a process group of its own, which Ctrl-C does not reach and which ends with it.
    """

    def __init__(self) -> None:
        quarter = psutil.virtual_memory().total // 2**22
        self._most_megabytes = positive_number(MEMORY_VARIABLE, quarter)
        self._guard, self._child = _start()
        self._in_use = threading.Event()
        self._in_use.set()
        self._wait: _Wait | None = None
        self._failure: ProcessFailure | None = None
        self._ended = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="bot watcher", daemon=True)
        self._watcher.start()

    @property
    def is_alive(self) -> bool:
        return not self._ended.is_set() and self._child.poll() is None

    def set_idle(self, is_idle: bool) -> None:
        """Say whether the process is between games, when it is looked at less often."""
        (self._in_use.clear if is_idle else self._in_use.set)()

    def ask(self, message: object, seconds: float) -> Any:
        """Send a message and return the reply, or raise ProcessFailure. 0 seconds is no limit."""
        assert self._child.stdin and self._child.stdout
        data = pickle.dumps(message)
        self._wait = _Wait(seconds) if seconds else None
        try:
            self._child.stdin.write(data)
            self._child.stdin.flush()
            reply = pickle.load(self._child.stdout)
        except Exception:  # the pipe has closed, perhaps halfway through a message
            self._wait = None
            self.close()
            raise self._failure or ProcessFailure("crashed", self._how_it_ended()) from None
        except BaseException:
            self.kill()
            self.close()
            raise
        self._wait = None
        return reply

    def kill(self) -> None:
        """End the process at once, with any that it started. Any thread may call this."""
        self._ended.set()
        self._in_use.set()  # wakes the watcher
        self._child.kill()
        if self._guard is not None and self._guard.stdin is not None:
            self._guard.stdin.close()

    def close(self) -> None:
        """Let the process write out its files and end, and then clear up after it."""
        assert self._child.stdin and self._child.stdout
        self._in_use.set()
        with suppress(OSError):
            self._child.stdin.close()
        self._ended.wait(EXIT_SECONDS)
        self.kill()
        self._watcher.join()
        self._child.stdout.close()

    def _watch(self) -> None:
        with suppress(psutil.Error):  # it has just ended
            self._failure = self._wait_for_failure()
        self.kill()
        self._child.wait()
        if self._guard is not None:
            self._guard.wait()

    def _wait_for_failure(self) -> ProcessFailure | None:
        """Return the limit that the process has passed, or None once it is over or unwanted."""
        process, idle, wait, then = psutil.Process(self._child.pid), 0.0, None, time.monotonic()
        while not self._ended.wait(TICK_SECONDS) and self.is_alive and idle < IDLE_SECONDS:
            # Time in which the arena itself stood still, as after Ctrl-Z, is not the bot's.
            passed, then = min(time.monotonic() - then, 1.0), time.monotonic()
            idle = 0.0 if self._in_use.is_set() else idle + passed
            if wait is not None and wait is self._wait:
                wait.used += passed
                if wait.used >= wait.seconds:
                    return ProcessFailure("late", f"took more than {wait.seconds:g} seconds")
            wait = self._wait
            if process.memory_info().rss > self._most_megabytes * 2**20:
                limit = f"{self._most_megabytes:,.0f} MB of memory ({MEMORY_VARIABLE})"
                return ProcessFailure("crashed", f"used more than {limit}")
            self._in_use.wait(IDLE_TICK_SECONDS)
        return None

    def _how_it_ended(self) -> str:
        code = self._child.returncode
        if code >= 0:
            return f"ended its process with exit code {code}"
        names = {number.value: number.name for number in signal.Signals}
        return f"was killed by {names.get(-code, f'signal {-code}')}"


class _Wait:
    """The time that one reply may take, and how much of it has gone."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.used = seconds, 0.0


def is_bot_process(process: psutil.Process) -> bool:
    """Return whether a process is one that runs a bot's file."""
    return _START in process.cmdline()


def _start() -> "tuple[subprocess.Popen[bytes] | None, subprocess.Popen[bytes]]":
    """Start the guard and the bot's process, which prints wherever this one would."""
    pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
    python, errors = [sys.executable, "-u", "-c", _START], _descriptor(sys.stderr)
    search_path = [os.path.abspath(entry) for entry in sys.path]
    if sys.platform == "win32":
        group = subprocess.CREATE_NEW_PROCESS_GROUP
        command = [*python, "2", *search_path]
        return None, subprocess.Popen(command, -1, None, pipe, pipe, errors, creationflags=group)
    guard = subprocess.Popen(_GUARD, stdin=pipe, stdout=nothing, stderr=nothing, process_group=0)
    output = os.dup(_descriptor(sys.stdout))
    try:
        return guard, subprocess.Popen(
            [*python, str(output), *search_path],
            stdin=pipe,
            stdout=pipe,
            stderr=errors,
            pass_fds=[output],
            process_group=guard.pid,
        )
    finally:
        os.close(output)


def _descriptor(stream: TextIO) -> int:
    """Return a stream's file descriptor, or standard error's if it has none, as in a notebook."""
    try:
        return stream.fileno()
    except (AttributeError, OSError, ValueError):
        return 2
