"""Keeps a server's garbage collections short, since each one stops every room."""

import gc
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

NEVER = 2**30
YOUNG_IN_A_SERVER = 700  # new objects between two collections, as is usual in Python
GROWTH = 1.25  # of the heap since the last, before another can be worth it
SHARE_OF_TIME = 0.005  # that they may take, so that 99% of calls never meet one
LOOK_EVERY_SECONDS = 5  # counting the heap's blocks is itself slow
SECONDS_PER_BLOCK = 4e-7  # a first guess, until one has been timed


@contextmanager
def short_collections() -> Iterator[None]:
    """Keep each collection short while the block serves callers, and full ones rare."""
    before = gc.get_threshold()
    gc.freeze()  # or every full collection, and the exit, would walk the libraries: 0.15 s
    gc.set_threshold(YOUNG_IN_A_SERVER)
    gc.callbacks.append(limiter := FullCollectionLimiter())
    try:
        yield
    finally:
        gc.callbacks.remove(limiter)
        gc.set_threshold(*before)


class FullCollectionLimiter:
    """A gc callback that allows a full collection only once the heap has grown and time passed.

    Python's own rule counts objects that have grown old, and every open wait makes hundreds.
    With 2,000 open it stopped the server every few seconds, to free next to nothing.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._smallest_heap = sys.getallocatedblocks()
        self._seconds_per_block = SECONDS_PER_BLOCK
        self._last_full = self._last_count = self._began = clock()
        _allow(False)

    def __call__(self, phase: str, info: dict[str, int]) -> None:
        now = self._clock()
        if phase == "start":
            self._began = now
        elif info["generation"] == 2:
            self._smallest_heap, self._last_full = sys.getallocatedblocks(), now
            self._seconds_per_block = max(
                SECONDS_PER_BLOCK, (now - self._began) / self._smallest_heap
            )
            _allow(False)
        elif now - self._last_count >= LOOK_EVERY_SECONDS:
            blocks, self._last_count = sys.getallocatedblocks(), now
            self._smallest_heap = min(self._smallest_heap, blocks)
            paid_for = blocks * self._seconds_per_block <= SHARE_OF_TIME * (now - self._last_full)
            _allow(paid_for and blocks > GROWTH * self._smallest_heap)


def _allow(full_collection: bool) -> None:
    young, middle, _ = gc.get_threshold()
    gc.set_threshold(young, middle, 1 if full_collection else NEVER)
