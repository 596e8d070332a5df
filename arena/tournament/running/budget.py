"""A tournament's spending cap, which remembers its spending from run to run."""

from math import fsum

from arena.files.durable import JsonLinesFile
from arena.players.spending_cap import MemorySpendingCap


class Budget:
    """A SpendingCap that writes down each call's worst case before it, and its cost after it.

    So a call that a crash cut short stays charged at its worst, and no resumed run can overspend.
    """

    def __init__(
        self,
        ledger: JsonLinesFile,
        cap_usd: float,
        known_usd: float = 0.0,
        overrun_usd: float = 0.0,
    ) -> None:
        """`known_usd` is what the games so far cost, some perhaps before there was a budget."""
        self._ledger = ledger
        spent_usd = fsum(ledger.read(lambda usd: usd + 0.0))
        if known_usd > spent_usd + 1e-9:
            ledger.add(known_usd - spent_usd)
            spent_usd = known_usd
        self._spending_cap = MemorySpendingCap(cap_usd, spent_usd, overrun_usd=overrun_usd)

    async def reserve(self, usd: float, margin: float = 0.0) -> None:
        await self._spending_cap.reserve(usd, margin)
        self._ledger.add(usd, sync=True)

    async def settle(self, reserved: float, spent: float, margin: float = 0.0) -> None:
        await self._spending_cap.settle(reserved, spent, margin)
        self._ledger.add(spent - reserved)
