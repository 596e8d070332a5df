"""The actions of the host and the clock, which hold no seat."""

from collections.abc import Callable

from arena.engine.base import auctions
from arena.engine.base.game_end import end_game
from arena.engine.base.trades import offers
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def _end_game(table: Table, nobody: None) -> Effect:
    return lambda: end_game(table, "host")


def _close_auction(table: Table, nobody: None) -> Effect:
    auction = auctions.current_auction(table)
    return lambda: auctions.close_auction(table, auction)


def _cancel_auction(table: Table, nobody: None) -> Effect:
    auction = auctions.current_auction(table)

    def cancel() -> None:
        auctions.drop_auction(table)
        table.emit("auction_cancelled", tile=auction.tile.id)

    return cancel


def _closing(how: str) -> Callable[..., Effect]:
    def plan(table: Table, nobody: None, offer: str) -> Effect:
        if not any(owed.ref == offer for more in table.fire("requests") for owed in more):
            found = offers.find_offer(table, offer)
            return lambda: offers.close_offer(table, found, how)

        def close() -> None:
            table.fire("request_closed", offer, how)

        return close

    return plan


def _declare(type: str, about: str, plan: Callable[..., Effect], offer: bool = False) -> ActionKind:
    fields = {"offer": offers.OFFER} if offer else {}
    return ActionKind(type, about, plan, fields, when="host", role="answer", listed=False)


def register(rules: Rules) -> None:
    rules.action(
        _declare("end_game", "End the game and rank by net worth.", _end_game),
        _declare("close_auction", "Sell to the high bidder: time is up.", _close_auction),
        _declare("cancel_auction", "Call the auction off.", _cancel_auction),
        _declare("expire_offer", "Close an offer or vote: time is up.", _closing("expired"), True),
        _declare("cancel_offer", "Call an offer or vote off.", _closing("cancelled"), True),
    )
    rules.event("auction_cancelled", "The host cancelled the auction of {tile:tile}")
