"""The trades that would bring a group together."""

from typing import Final

from arena import View
from arena.play.view.deed_terms import DeedTerms
from bots.reference.valuation.groups import Group
from bots.reference.valuation.holdings import Holdings

DEADLOCK_ROUNDS: Final = 0.6  # for each tile, before it buys into a group that it cannot finish
DEADLOCK_BONUS: Final = 0.1  # of the building profit
LEAST_PREMIUM: Final = 0.15  # of the building profit, over the mortgages: no less buys the deeds


class WantedTrade:
    """A rival's deeds of one group, for cash and perhaps deeds that finish a group of theirs."""

    def __init__(self, group: Group, rival: str, owners: list[str], given: list[DeedTerms]) -> None:
        self.group = group
        self.rival = rival
        self.wanted: list[DeedTerms] = []
        mortgages = 0.0
        for deed in group.deeds:
            if owners[deed.place] == rival:
                self.wanted.append(deed)
                mortgages += deed.mortgage
        self.given = given
        self.deadlock_bonus = 0.0  # what ending a deadlock is worth
        # The cash without which it is not worth thinking about.
        self.least_cash = 0.0 if given else LEAST_PREMIUM * group.building_profit + mortgages


def wanted_trades(view: View, holdings: Holdings) -> list[WantedTrade]:
    """Return the trades that the seat would like, whatever they cost."""
    # Without the cache a simulated game among landlords runs 1.5% more bytecode.
    memo = view.memo
    trades: list[WantedTrade] | None = memo.get(WantedTrade)
    if trades is None:
        trades = memo[WantedTrade] = _trades_that_finish_groups(view, holdings)
    if not (trades or holdings.groups) and view.round >= DEADLOCK_ROUNDS * len(
        view.deed_record.owner
    ):
        return _trades_towards_groups(view, holdings)
    return trades


def next_affordable(trades: list[WantedTrade], turn: int, budget: float) -> WantedTrade | None:
    """Return a trade that `budget` could pay for, or None. `turn` takes each in rotation."""
    affordable = [trade for trade in trades if trade.least_cash <= budget]
    return affordable[turn % len(affordable)] if affordable else None


def _trades_that_finish_groups(view: View, holdings: Holdings) -> list[WantedTrade]:
    """Return the purchases and swaps that would let it build on a group."""
    owners = view.deed_record.owner
    shared: list[tuple[Group, str]] = []
    for group, held in holdings.counts.items():
        if held < group.size and group.needs <= group.size and _is_in_play(owners, group):
            for rival, theirs in _rivals_in(view, holdings, group).items():
                if held + theirs >= group.needs and not theirs >= group.needs > 1:
                    shared.append((group, rival))
    trades: list[WantedTrade] = []
    for group, rival in shared:
        for other, holder in shared:
            if holder == rival and other is not group and other not in holdings.groups:
                given = [deed for deed in other.deeds if owners[deed.place] == holdings.owner]
                trades.append(WantedTrade(group, rival, owners, given))
        trades.append(WantedTrade(group, rival, owners, []))
    return trades


def _trades_towards_groups(view: View, holdings: Holdings) -> list[WantedTrade]:
    """Return the purchases that bring nearer a group that is split three ways.

    They are for a bot with no group in sight.
    """
    trades = [
        WantedTrade(group, rival, view.deed_record.owner, [])
        for group, held in holdings.counts.items()
        if group.building_profit
        for rival, theirs in _rivals_in(view, holdings, group).items()
        if theirs <= held
    ]
    for trade in trades:
        trade.deadlock_bonus = DEADLOCK_BONUS * trade.group.building_profit
    return trades


def _is_in_play(owners: list[str], group: Group) -> bool:
    """Return whether enough of a group has been sold for anyone to build."""
    sold = 0
    for place in group.places:
        if owners[place]:
            sold += 1
    return sold >= group.needs


def _rivals_in(view: View, holdings: Holdings, group: Group) -> dict[str, int]:
    """Return how many deeds of a group each other player holds."""
    counts: dict[str, int] = {}
    for place in group.places:
        owner = view.deed_record.owner[place]
        if owner and owner != holdings.owner and view.chairman_of(owner) == owner:
            counts[owner] = counts.get(owner, 0) + 1
    return counts
