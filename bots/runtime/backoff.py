"""Waiting a little longer after each failure."""

import random

import anyio


class Backoff:
    """Pauses that double up to `longest`, for as long as `patience` seconds allow."""

    def __init__(self, *, first: float, longest: float, patience: float) -> None:
        self._next = first
        self._longest = longest
        self._patience = patience
        self._deadline: float | None = None

    async def pause(self, at_least: float = 0.0) -> bool:
        """Sleep before the next try. False, at once, when patience has run out."""
        now = anyio.current_time()
        if self._deadline is None:
            self._deadline = now + self._patience
        left = self._deadline - now
        if left <= 0 or at_least > left:
            return False
        # Jitter keeps seats that failed together from all coming back together.
        await anyio.sleep(min(left, max(at_least, self._next * random.uniform(0.5, 1.0))))
        self._next = min(self._next * 2, self._longest)
        return True
