"""Lets the tasks of one run wait for each other without polling."""

import asyncio
from collections.abc import Callable

import anyio


class ChangeSignal:
    """Wakes waiting tasks to test their conditions. Whoever changes what they test must notify."""

    def __init__(self) -> None:
        self._changed = asyncio.Event()

    def notify(self) -> None:
        self._changed.set()

    async def until(self, condition: Callable[[], bool], seconds: float | None = None) -> None:
        """Return once the condition holds, or after so many seconds."""
        with anyio.move_on_after(seconds):
            while not condition():
                self._changed.clear()  # tasks that it has woken stay woken
                await self._changed.wait()
