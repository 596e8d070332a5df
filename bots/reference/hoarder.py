"""The `hoarder` bot, the ladder's second rung. It knows prices, and nothing of odds."""

from typing import ClassVar, Final

from mypy_extensions import mypyc_attr

from arena import Action, Bot, View
from arena.engine.model.definition import Json
from arena.play.view import values
from bots.reference.strategy import common_moves

MARKUP: Final = 1.5
GROUP_MARKUP: Final = 2.5  # on a deed that completes a rival's group, or a whole one broken


@mypyc_attr(allow_interpreted_subclasses=True)
class Hoarder(Bot):
    """Buys and builds all it can, and borrows only to survive."""

    revision: ClassVar[int] = 2

    def decide(self, view: View) -> Action:
        action = self.choose(view, view.step)
        return common_moves.or_default(view, action) if view.has_own_rules else action

    def choose(self, view: View, step: str) -> Action:
        """Return the move for a `View.step`, by the standard rules."""
        if step == "roll":
            return common_moves.ROLL
        if step == "end":
            return _spend(view) or common_moves.move_on(view)
        if step == "jail":
            return common_moves.leave_jail(view)
        if step == "offer":
            offer = common_moves.offer_to_answer(view)
            answer = common_moves.accept(view, offer) if _is_generous(view, offer) else None
            return answer or common_moves.decline(offer)
        deed, auction = view.for_sale, view.auction
        if step == "sale" and deed is not None and deed.price <= view.cash:
            return common_moves.BUY
        if auction is not None and step == "auction":
            return common_moves.bid_up_to(auction, min(view.cash, view.plots[auction.tile].price))
        return view.default_action()


def _spend(view: View) -> Action | None:
    """Return a move that builds, cheapest first, or else unmortgages; None if it cannot."""
    cash = view.cash
    if view.actions_used >= common_moves.MAX_ACTIONS:
        return None
    if view.options["loans"]:
        cash -= sum([loan.next_payment for loan in view.loans_of(view.seat)])
    sites = [view.plots[tile] for tile in view.buildable()]
    if sites:
        levels = view.levels
        sites.sort(key=lambda deed: (deed.building_costs[levels[deed.place]], levels[deed.place]))
        built, _ = view.fit_buildings([deed.place for deed in sites], cash)
        if built:
            return Action("build", {"properties": built})
    if not view.options["mortgages"]:
        return None
    return common_moves.unmortgage(
        [view.plots[d.id] for d in view.deeds(view.seat) if d.mortgaged], cash
    )


def _is_generous(view: View, offer: values.OfferInfo) -> bool:
    """Return whether an offer pays its markup on all that it asks for."""
    if offer.into is not None or offer.to != view.seat:
        return not offer.get
    cash = offer.give.get("cash", 0)
    incoming = _face_value(view, offer.give)
    incoming += (offer.give_value - incoming) / 2  # shares and items
    outgoing = offer.get_value * MARKUP
    outgoing += view.options["jail_fine"] * offer.get.get("items", {}).get("jail_card", 0)
    wanted = offer.get.get("properties", [])
    for name in dict.fromkeys([view.plots[tile].group for tile in wanted]):
        group = [view.deed(tile) for tile in view.groups[name]]
        price = sum([deed.price for deed in group if deed.id in wanted])
        if all(deed.owner == view.seat for deed in group):
            outgoing += GROUP_MARKUP * sum([deed.price for deed in group]) - MARKUP * price
        elif all(deed.owner == offer.sender or deed.id in wanted for deed in group):
            outgoing += (GROUP_MARKUP - MARKUP) * price
    return bool(incoming > outgoing or (cash and incoming == outgoing))


def _face_value(view: View, bundle: Json) -> float:
    """Return the cash in one side of an offer, plus the book value of its deeds."""
    cash: float = bundle.get("cash", 0)
    return cash + sum([view.book_value(tile) for tile in bundle.get("properties", [])])
