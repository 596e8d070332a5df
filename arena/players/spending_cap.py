"""A cap on the real money that LLM seats spend."""

import asyncio
from dataclasses import dataclass, field
from typing import Protocol

from arena.players.errors import SetAsideError
from arena.players.prices import cost_text


class SpendingCap(Protocol):
    """A spending cap, which seats that play at once may share."""

    async def reserve(self, usd: float) -> None:
        """Hold a call's worst case, or raise SetAsideError if the cap cannot cover it."""

    async def settle(self, reserved: float, spent: float) -> None:
        """Release what was held for a call, and charge what it really cost."""


@dataclass(slots=True)
class MemorySpendingCap:
    """A SpendingCap in memory, for the seats of one event loop."""

    cap_usd: float
    spent_usd: float = 0.0
    held_usd: float = 0.0
    _settled: asyncio.Event = field(default_factory=asyncio.Event, init=False, compare=False)

    async def reserve(self, usd: float) -> None:
        while self.spent_usd + self.held_usd + usd > self.cap_usd:
            if self.spent_usd + usd > self.cap_usd:
                cap, spent, call = map(cost_text, (self.cap_usd, self.spent_usd, usd))
                raise SetAsideError(
                    f"The spending cap of {cap} is reached: "
                    f"{spent} is spent and the next call may cost {call}."
                )
            self._settled.clear()
            await self._settled.wait()  # a call under way gives back most of what it holds
        self.held_usd += usd

    async def settle(self, reserved: float, spent: float) -> None:
        self.held_usd = round(self.held_usd - reserved, 12)
        self.spent_usd += spent
        self._settled.set()
