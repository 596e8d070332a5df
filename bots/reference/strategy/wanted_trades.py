"""The trades that would bring a group together."""

from typing import Final

from arena import View
from arena.play.view.deed_terms import DeedTerms
from bots.reference.valuation.groups import Group
from bots.reference.valuation.holdings import Holdings

PATIENCE: Final = 0.6  # rounds for each tile, before it buys towards a group that it cannot finish
RELIEF: Final = 0.1  # of the prize
HOPELESS: Final = 0.15  # of the prize, over the mortgages: no less cash buys a group's deeds


class Want:
    """A rival's deeds of one group, for cash and perhaps deeds that finish a group of theirs."""

    def __init__(self, group: Group, rival: str, owners: list[str], given: list[DeedTerms]) -> None:
        self.group = group
        self.rival = rival
        self.wanted = [plot for plot in group.plots if owners[plot.place] == rival]
        self.given = given
        self.relief = 0.0  # what ending a deadlock is worth
        self.least = 0.0  # the cash without which it is not worth thinking about
        if not given:
            self.least = HOPELESS * group.prize + sum([plot.mortgage for plot in self.wanted])


def next_want(view: View, estate: Holdings, turn: int, purse: float) -> Want | None:
    """Each that it can afford, in its turn."""
    memo = view.memo
    wants: list[Want] | None = memo.get("wants")
    if wants is None:
        wants = memo["wants"] = _finishing(view, estate)
    if not (wants or estate.groups) and view.round >= PATIENCE * len(estate.owners):
        wants = _adding(view, estate)
    if not wants:
        return None
    affordable = [want for want in wants if want.least <= purse]
    return affordable[turn % len(affordable)] if affordable else None


def _finishing(view: View, estate: Holdings) -> list[Want]:
    owners = estate.owners
    shared: list[tuple[Group, str]] = []
    for group, held in estate.counts.items():
        if held < group.size and group.needs <= group.size and _is_in_play(estate, group):
            for rival, theirs in _rivals_in(view, estate, group).items():
                if held + theirs >= group.needs and not theirs >= group.needs > 1:
                    shared.append((group, rival))
    wants: list[Want] = []
    for group, rival in shared:
        for other, holder in shared:
            if holder == rival and other is not group and other not in estate.groups:
                given = [plot for plot in other.plots if owners[plot.place] == estate.owner]
                wants.append(Want(group, rival, owners, given))
        wants.append(Want(group, rival, owners, []))
    return wants


def _adding(view: View, estate: Holdings) -> list[Want]:
    """For a bot with no group in sight: a step towards one that is split three ways."""
    wants = [
        Want(group, rival, estate.owners, [])
        for group, held in estate.counts.items()
        if group.prize
        for rival, theirs in _rivals_in(view, estate, group).items()
        if theirs <= held
    ]
    for want in wants:
        want.relief = RELIEF * want.group.prize
    return wants


def _is_in_play(estate: Holdings, group: Group) -> bool:
    """Whether enough of it has been sold for anyone to build."""
    sold = 0
    for place in group.places:
        if estate.owners[place]:
            sold += 1
    return sold >= group.needs


def _rivals_in(view: View, estate: Holdings, group: Group) -> dict[str, int]:
    """How many of a group each other player holds."""
    counts: dict[str, int] = {}
    for place in group.places:
        owner = estate.owners[place]
        if owner and owner != estate.owner and view.chairman_of(owner) == owner:
            counts[owner] = counts.get(owner, 0) + 1
    return counts
