"""A tournament's spending cap, which remembers its spending from run to run."""

from math import fsum

from arena.files.durable import JsonLinesFile
from arena.players.errors import SetAsideError
from arena.players.pricing import find_pricing
from arena.players.spending_cap import MemorySpendingCap
from arena.tournament.running.set_aside import BudgetSpent
from arena.tournament.storage.folder import TournamentFolder


def spent_usd(folder: TournamentFolder) -> float:
    """Return what a folder's games have cost. Those played with no price count at today's."""
    usages, unpriced_usd = folder.usage_by_entrant(), 0.0
    for entrant in folder.plan.entrants:
        unpriced = [usage for usage in usages[entrant.name] if usage.cost_usd is None]
        if unpriced and entrant.is_llm and (pricing := find_pricing(entrant)):
            unpriced_usd += fsum(map(pricing.cost_of_calls, unpriced))
    return folder.spent_usd + unpriced_usd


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
        try:
            await self._spending_cap.reserve(usd, margin)
        except SetAsideError as refusal:
            raise BudgetSpent(str(refusal)) from None
        self._ledger.add(usd, sync=True)

    async def settle(self, reserved: float, spent: float, margin: float = 0.0) -> None:
        await self._spending_cap.settle(reserved, spent, margin)
        self._ledger.add(spent - reserved)
