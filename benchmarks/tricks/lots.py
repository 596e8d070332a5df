"""The deeds that are worth making an offer about."""

from arena import View
from arena.engine.model.definition import Json
from arena.play.view.deed_terms import DeedTerms
from benchmarks.tricks import treasury
from bots.reference.valuation.groups import Group
from bots.reference.valuation.holdings import holdings_of

Lot = list[DeedTerms]  # all that one owner holds of a group


def ids(deeds: Lot) -> list[str]:
    return [deed.id for deed in deeds]


def bundle(deeds: Lot) -> Json:
    """Return one side of an offer."""
    return {"properties": ids(deeds)} if deeds else {}


def lots_of(view: View, owner: str) -> dict[Group, Lot]:
    """Return the deeds that an owner could trade, by group."""
    holdings, levels = holdings_of(view, owner), view.levels
    lots: dict[Group, Lot] = {}
    for deed in holdings.deeds:
        lots.setdefault(holdings.board.group_at[deed.place], []).append(deed)
    return {g: lot for g, lot in lots.items() if not any(levels[deed.place] for deed in lot)}


def rival_parties(view: View) -> list[str]:
    """Return the rivals' seats, and the corporations that they chair."""
    seats = view.rival_seats
    return seats + [corp.ticker for corp in view.corporations if corp.chairman in seats]


def last_streets(view: View) -> dict[Group, dict[str, Lot]]:
    """Return the streets that the seat lacks, by owner, of each group that rivals could sell it."""
    own, rivals = holdings_of(view, view.seat), rival_parties(view)
    found: dict[Group, dict[str, Lot]] = {}
    for group in own.counts:
        missing: dict[str, Lot] = {}
        for deed in group.deeds:
            if view.owners[deed.place] != view.seat:
                missing.setdefault(view.owners[deed.place], []).append(deed)
        if group.steps and missing and set(missing) <= set(rivals):
            found[group] = missing
    return found


def cheapest_spare(view: View) -> Lot:
    """Return the one deed that the seat would miss least, or none."""
    lots = lots_of(view, view.seat)
    needed = last_streets(view)
    spare = [
        lot[0] for g, lot in lots.items() if g not in needed and (len(lot) == 1 or not g.steps)
    ]
    return sorted(spare, key=lambda deed: deed.price)[:1]


def built_groups(view: View) -> list[Lot]:
    """Return the seat's own groups that are well built."""
    levels = view.levels
    groups = holdings_of(view, view.seat).groups
    return [g.deeds for g in groups if min(levels[p] for p in g.places) >= treasury.WELL_BUILT]
