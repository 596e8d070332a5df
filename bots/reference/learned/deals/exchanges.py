"""The exchanges of deeds that are worth judging, before any price is set."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from arena import View
from bots.reference.valuation.groups import Group, board_values_of

MOST_JUDGED: Final = 40

Lot = tuple[str, ...]  # the ids of all the deeds of one group that one party holds


class Exchange(NamedTuple):
    """Deeds that a party of the seat's gives to a rival's party, and gets from it."""

    mine: str  # the seat, or a corporation that it chairs
    theirs: str
    given: Lot
    got: Lot


def likely_exchanges(view: View) -> list[Exchange]:
    """Return purchases, sales and swaps, those that bring groups nearest together first."""
    lots, held = _lots(view)
    ranked = [
        pair
        for theirs in lots
        if view.chairman_of(theirs) not in (view.seat, "")
        for pair in _exchanges_with(view, theirs, lots, held)
    ]
    ranked.sort(key=lambda pair: -pair[0])
    return [exchange for _, exchange in ranked[:MOST_JUDGED]]


def _lots(view: View) -> tuple[dict[str, dict[Group, Lot]], dict[tuple[str, Group], int]]:
    """Return each party's unbuilt deeds by group, and how many of a group each seat controls."""
    owners, levels = view.owners, view.levels
    lots: dict[str, dict[Group, Lot]] = {}
    held: dict[tuple[str, Group], int] = {}
    for group in board_values_of(view).groups:
        built = {owners[place] for place in group.places if levels[place]}
        for deed in group.deeds:
            if owner := owners[deed.place]:
                key = (view.chairman_of(owner), group)
                held[key] = held.get(key, 0) + 1
                if owner not in built:
                    of_owner = lots.setdefault(owner, {})
                    of_owner[group] = tuple(sorted([*of_owner.get(group, ()), deed.id]))
    return lots, held


def _exchanges_with(
    view: View, theirs: str, lots: dict[str, dict[Group, Lot]], held: dict[tuple[str, Group], int]
) -> Iterator[tuple[float, Exchange]]:
    me, rival = view.seat, view.chairman_of(theirs)

    def promise(seat: str, group: Group, lot: Lot) -> float:
        """Return how far the lot takes a seat towards a group that can be built on."""
        part = (held.get((seat, group), 0) + len(lot)) / group.size
        return part**3 * (1.0 if group.steps else 0.4)

    wanted = [
        (promise(me, group, lot), group, lot)
        for group, lot in lots[theirs].items()
        if (me, group) in held or len(lot) >= group.size - 1
    ]
    for value, _, got in wanted:
        yield 2 * value + 1, Exchange(me, theirs, (), got)
    for mine in (me, *view.chaired):
        for spared, given in lots.get(mine, {}).items():
            if (rival, spared) not in held:
                continue
            bait = promise(rival, spared, given)
            yield bait, Exchange(mine, theirs, given, ())
            for value, group, got in wanted:
                if group is not spared:
                    yield 2 * value + bait, Exchange(mine, theirs, given, got)
