"""Sorts moves, and decisions made of several moves, into kinds."""

from collections.abc import Iterable, Mapping
from typing import Final

from arena.play.game import Game

KINDS: Final = (
    "buying",
    "auction",
    "offering",
    "answering",
    "building",
    "credit",
    "shares",
    "jail",
    "other",
)
_ACTIONS: Final = {
    "buying": "buy_property start_auction leave_property",
    "auction": "place_bid pass_auction",
    "offering": "propose_trade offer_property send_money",
    "answering": "accept_trade decline_trade",
    "building": "build sell_buildings",
    "credit": "take_loan repay_loan refinance set_autopay mortgage unmortgage",
    "shares": "create_ipo add_to_corporation pay_dividend buy_shares set_rent_policy"
    " propose_rent_policy vote vote_chairman",
    "jail": "pay_jail_fine use_jail_card",
}
_KIND_OF_ACTION: Final = {type: kind for kind, types in _ACTIONS.items() for type in types.split()}
# Ends come before their means: a loan that pays for houses is part of building.
_BY_WEIGHT: Final = [
    "answering",
    "offering",
    "building",
    "buying",
    "auction",
    "jail",
    "shares",
    "credit",
    "other",
]


def kind_of_move(game: Game, seat: str, type: str, payload: object = None) -> str:
    """Return the kind of a move that is about to be applied to `game`."""
    state = game.table.state
    fields = payload if isinstance(payload, Mapping) else {}
    if type == "propose_trade" and fields.get("counters"):
        return "answering"
    own_offers = [offer.id for offer in state.offers if offer.by == seat]
    if type == "decline_trade" and fields.get("offer") in own_offers:
        return "offering"
    if type in ("roll_dice", "end_turn") and state.turn.for_sale is not None:
        return "buying"
    if type == "roll_dice" and state.seats[seat].in_jail:
        return "jail"
    return _KIND_OF_ACTION.get(type, "other")


def main_kind(kinds: Iterable[str]) -> str:
    """Return the kind of a decision whose moves are of these kinds."""
    return min(kinds, key=by_weight, default="other")


def by_weight(kind: str) -> int:
    """Return a key that sorts the kinds which matter most in a decision first."""
    return _BY_WEIGHT.index(kind)
