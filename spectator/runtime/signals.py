"""Makes Ctrl-C and SIGTERM one request to stop, however many copies of it arrive."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final

# `timeout` signals a command and then its group, and a wrapper passes on the terminal's Ctrl-C.
REPEAT_SECONDS: Final = 2.0
COPY_SECONDS: Final = 0.5  # how long such a copy may take to come, on a busy machine

_stops: list[Callable[[], object]] = []  # one for each open block, the innermost last
_first_at: float | None = None


@contextmanager
def stopping_with(stop: Callable[[], object]) -> Iterator[None]:
    """Make Ctrl-C or SIGTERM call `stop`, once, while the block runs.

    Another that comes after REPEAT_SECONDS ends the process at once.
    """
    global _first_at
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    _stops.append(stop)
    before = {number: signal.signal(number, _caught) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        if _first_at is not None and len(_stops) == 1:
            # Or a command that stops at once could be killed by the copy, and lose its exit status.
            time.sleep(max(0.0, _first_at + COPY_SECONDS - time.monotonic()))
        for number, handler in before.items():
            signal.signal(number, handler)
        _stops.remove(stop)
        if not _stops:
            _first_at = None


def interrupt() -> None:
    """Stop code that has no event loop, as Python does on Ctrl-C."""
    raise KeyboardInterrupt


def _caught(number: int, _frame: object) -> None:
    global _first_at
    if _first_at is None:
        _first_at = time.monotonic()
        _stops[-1]()
    elif time.monotonic() - _first_at > REPEAT_SECONDS:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
