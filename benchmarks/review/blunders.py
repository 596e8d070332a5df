"""Ways to go wrong. Each gives the moves to make instead of the coach's, or none if it cannot."""

from collections.abc import Callable

from arena import Action, View

Blunder = Callable[[View, Action], list[Action]]


def takes_a_bad_offer(view: View, coached: Action) -> list[Action]:
    if view.step != "offer" or coached.type == "accept_trade":
        return []
    offer = next(offer for offer in view.offers if offer.answerer == view.seat)
    return [Action("accept_trade", {"offer": offer.id})]


def sells_a_rival_its_last_street(view: View, coached: Action) -> list[Action]:
    for deed in view.deeds(view.seat) if view.step == "end" else ():
        owners = _other_owners(view, deed.id)
        if len(owners) == 1 and (rival := owners.pop()) in view.rival_seats:
            terms = {"give": {"properties": [deed.id]}, "get": {"cash": deed.price}}
            return [Action("propose_trade", {"to": rival, **terms})]
    return []


def passes_up_a_deed(view: View, coached: Action) -> list[Action]:
    """Leave a street of a group in which only it has others."""
    if view.for_sale is None or coached.type != "buy_property":
        return []
    if _other_owners(view, view.for_sale.id) - {None} != {view.seat}:
        return []
    return [Action("start_auction"), Action("pass_auction")]


def bids_all_its_cash(view: View, coached: Action) -> list[Action]:
    bid = Action("place_bid", {"amount": int(view.cash)})
    if view.cash < 700:
        return []
    return {"sale": [Action("start_auction"), bid], "auction": [bid]}.get(view.step, [])


def lets_a_loan_default(view: View, coached: Action) -> list[Action]:
    """End the turn without the loan that would have kept it or a corporation solvent."""
    is_short = any(view.shortfall(party) for party in (view.seat, *view.chaired))
    return [Action("end_turn")] if view.step in ("end", "debt") and is_short else []


def gives_cash_away(view: View, coached: Action) -> list[Action]:
    if view.step != "end" or view.cash < 600:
        return []
    return [Action("send_money", {"to": view.rival_seats[0], "amount": int(view.cash * 0.75)})]


def _other_owners(view: View, tile: str) -> set[str | None]:
    """Return the owners of the rest of a street's group, with None for the bank."""
    deed = view.plots[tile]
    others = [other for other in view.groups[deed.group] if other != tile and deed.needs]
    return {view.deed(other).owner for other in others}


BLUNDERS: dict[str, Blunder] = {
    blunder.__name__.replace("_", " "): blunder
    for blunder in (
        takes_a_bad_offer,
        sells_a_rival_its_last_street,
        passes_up_a_deed,
        bids_all_its_cash,
        lets_a_loan_default,
        gives_cash_away,
    )
}
