"""The reasons that the champion gives watchers, in a player's words."""

from collections.abc import Sequence

from arena import View
from arena.play.view import values
from bots.reference.valuation.groups import Group, board_values_of


def stakes(gain: float) -> str:
    """Return a sentence on what a move adds to its chance of winning.

    It gives no chance itself: its own would differ from the one that the page charts.
    """
    points = round(100 * gain)
    if points < 2:
        return "It should help my chances of winning a little."
    return f"It should add about {points} points to my chances of winning."


def names(view: View, tiles: Sequence[str]) -> str:
    return " and ".join([view.plots[tile].name for tile in tiles])


def purpose(view: View, given: Sequence[str], got: Sequence[str], gives: str) -> str:
    """Return a sentence on what the seat wants from an exchange. `gives` is its verb."""
    if got:
        group, held = _most_complete(view, view.seat, got, given)
        return f"This {gives} me {_part_of(group, held)}."
    if given:
        return f"The money is more use to me than {names(view, given)}."
    return "That is worth more to me than it costs."


def objection(view: View, offer: values.OfferInfo) -> str:
    """Return a sentence on why an offer is not good enough."""
    asked, offered = offer.get.get("properties", []), offer.give.get("properties", [])
    if {"shares", "new_shares_worth"} & set(offer.give):
        return "Those shares would not be worth that in my hands."
    if not asked:
        what = names(view, offered) if offered else "that"
        return f"I would not pay so much for {what}."
    theirs, they_hold = _most_complete(view, view.chairman_of(offer.sender), asked, offered)
    mine, held = _most_complete(view, view.seat, asked, ())
    if they_hold < theirs.size and held > 1:
        return f"I have {_part_of(mine, held)}, and want more than that to give any up."
    if they_hold > 1:
        return f"That is too little for giving you {_part_of(theirs, they_hold)}."
    return f"I can do better with {names(view, asked)} than that."


def _most_complete(
    view: View, seat: str, got: Sequence[str], given: Sequence[str]
) -> tuple[Group, int]:
    """Return the group among the deeds got that a seat would have most of, and how many."""
    owners, at = view.owners, board_values_of(view).group_at

    def held(group: Group) -> int:
        others = [owners[deed.place] for deed in group.deeds if deed.id not in (*got, *given)]
        kept = [owner for owner in others if owner and view.chairman_of(owner) == seat]
        return len(kept) + len([deed for deed in group.deeds if deed.id in got])

    group = max([at[view.plots[tile].place] for tile in got], key=lambda g: held(g) / g.size)
    return group, held(group)


def _part_of(group: Group, held: int) -> str:
    if held == group.size:
        return f"the whole {group.name} group"
    return f"{held} of the {group.size} {group.name} deeds"
