"""A cap on the real money that LLM seats spend."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from arena.players.errors import SetAsideError
from arena.players.prices import cost_text
from arena.players.usage import SeatUsage

OVERRUN_FACTOR = 2  # the next call may overrun by more than any so far


class SpendingCap(Protocol):
    """A spending cap, which seats that play at once may share."""

    async def reserve(self, usd: float, margin: float = 0.0) -> None:
        """Hold a call's worst case, or raise SetAsideError if the cap cannot cover it.

        `margin` is for a call that may cost more than that. It is held too, but never refuses the
        call: one whose margin does not fit is made when no other is under way.
        """

    async def settle(self, reserved: float, spent: float, margin: float = 0.0) -> None:
        """Release what was held for a call, and charge what it really cost."""


@dataclass(slots=True)
class MemorySpendingCap:
    """A SpendingCap in memory, for the seats of one event loop.

    Once a call has cost more than was reserved, every call needs room for such an overrun.
    """

    cap_usd: float
    spent_usd: float = 0.0
    held_usd: float = 0.0
    overrun_usd: float = 0.0
    _under_way: int = field(default=0, init=False)
    _settled: asyncio.Event = field(default_factory=asyncio.Event, init=False, compare=False)

    async def reserve(self, usd: float, margin: float = 0.0) -> None:
        # A call under way gives back most of what it holds. And a refusal stops the game, which
        # would cancel that call and leave its cost unknown.
        while self._under_way and self._at_worst(usd + margin) > self.cap_usd:
            self._settled.clear()
            await self._settled.wait()
        if (at_worst := self._at_worst(usd)) > self.cap_usd:
            amounts = self.cap_usd, self.spent_usd, at_worst - self.spent_usd
            cap, spent, call = map(cost_text, amounts)
            raise SetAsideError(
                f"The spending cap of {cap} is reached: "
                f"{spent} is spent and the next call may cost {call}."
            )
        self._under_way += 1
        self.held_usd += usd + margin

    async def settle(self, reserved: float, spent: float, margin: float = 0.0) -> None:
        self._under_way -= 1
        self.held_usd = self.held_usd - reserved - margin if self._under_way else 0.0
        self.spent_usd += spent
        self.overrun_usd = max(self.overrun_usd, spent - reserved)
        self._settled.set()

    def _at_worst(self, usd: float) -> float:
        """Return the most that is spent once the calls under way and one more are paid for."""
        overruns = (self._under_way + 1) * OVERRUN_FACTOR * self.overrun_usd
        return self.spent_usd + self.held_usd + usd + overruns


def largest_overrun(usages: Iterable[SeatUsage]) -> float:
    """Return the `overrun_usd` for a cap that takes over from an earlier run."""
    return max((usage.overrun_usd for usage in usages), default=0.0)
