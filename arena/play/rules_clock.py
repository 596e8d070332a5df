"""Stops a game's own code when it hangs, for the commands that play with no room."""

import faulthandler
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from arena.engine.errors import ArenaError
from arena.files.environment import positive_number
from arena.loader.game_modules import PACKAGE_PREFIX

VARIABLE = "ARENA_RULES_SECONDS"
SECONDS = 20
TICKS = 10  # in the limit. Counting them leaves out time in which the process was suspended.
_watched: list[Callable[[], object]] = []  # the progress of each running clock, the innermost last


class RulesHungError(ArenaError):
    """A game has stood still for longer than its limit."""


class _Hung(BaseException):
    """Not an Exception, so that the code which hangs does not swallow it."""


@contextmanager
def rules_clock(progress: Callable[[], object] = lambda: 0) -> Iterator[None]:
    """Raise RulesHungError, with the file and line, if `progress()` stays the same too long.

    While it returns None the clock stands still. It needs signals, so it runs only in the main
    thread, and not on Windows. Inside another clock it takes over that one's timers.
    """
    seconds = positive_number(VARIABLE, SECONDS)
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    _watched.append(progress)
    try:
        with _timers(seconds) if len(_watched) == 1 else nullcontext():
            yield
    except _Hung as hung:
        raise RulesHungError(
            f"The game stood still for {seconds:g} seconds{_where(hung)}. "
            f"Mend the code if it never ends, or set {VARIABLE} if it needs longer."
        ) from None
    finally:
        _watched.pop()


@contextmanager
def _timers(seconds: float) -> Iterator[None]:
    """Raise _Hung once the innermost clock's progress has been the same for this long."""
    last, ticks = (_watched[-1], _watched[-1]()), 0

    def tick(_number: int, _frame: object) -> None:
        nonlocal last, ticks
        now = (_watched[-1], _watched[-1]())
        last, ticks = now, ticks + 1 if now[1] is not None and now == last else 0
        if ticks >= TICKS:
            raise _Hung
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds + 1)

    # Code that hangs in C never lets `tick` run. Then this prints the stack and ends the process.
    faulthandler.register(signal.SIGVTALRM, file=2, all_threads=False, chain=True)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds + 1)
    handler = signal.signal(signal.SIGALRM, tick)
    timer = signal.setitimer(signal.ITIMER_REAL, seconds / TICKS, seconds / TICKS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        faulthandler.unregister(signal.SIGVTALRM)
        signal.signal(signal.SIGALRM, handler)
        signal.setitimer(signal.ITIMER_REAL, *timer)


def _where(hung: BaseException) -> str:
    """Return the last line of a game's own code that was running, if any was."""
    places = [
        f", in {Path(frame.f_code.co_filename)}, line {line}"
        for frame, line in traceback.walk_tb(hung.__traceback__)
        if frame.f_globals.get("__name__", "").startswith(PACKAGE_PREFIX)
    ]
    return places[-1] if places else ""
