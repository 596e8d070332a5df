"""Finds the best price at which a rival's own code accepts a deal, by offering it on copies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import ceil, floor, inf
from typing import NamedTuple

from arena import Action, Game, View
from arena.engine.model.definition import Json
from benchmarks.tricks import treasury

CLOSE_ENOUGH = 10  # dollars

Ask = Callable[[Game, str], Action]  # a copy of the game and a rival's seat, to what it does there


@dataclass(frozen=True, slots=True)
class Deal:
    """An offer without its cash. A price is what the proposer pays: below zero, what it is paid."""

    to: str
    give: Json
    get: Json
    fields: Json = field(default_factory=dict)  # such as `corp`, `into` or `counters`
    setup: Sequence[Action] = ()  # moves that come first, such as an IPO
    hiding_place: str = ""  # a corporation that holds all its other cash and credit meanwhile


class Bargain(NamedTuple):
    """A deal at a price, with the moves that offer it and the position once it is accepted."""

    deal: Deal
    price: int
    moves: list[Action]
    outcome: Game


def played(game: Game, seat: str, moves: Sequence[Action]) -> bool:
    """Apply the moves, and return whether the rules allowed them all."""
    for move in moves:
        if not game.view(seat).allows(move):  # a refusal would work out advice, which is slow
            return False
        game.apply(seat, move.type, move.payload)
    return True


def use_up_offers(game: Game, seat: str) -> None:
    """Leave a seat on a copy with no offer to make in this turn."""
    game.table.state.turn.offers += (seat,) * game.view(seat).offers_left


def after(view: View, moves: Sequence[Action]) -> Game | None:
    """Return a copy of the game on which the seat has made these moves; None if one is refused."""
    game = view.playable(view.version)
    game.keeps_log = False
    return game if played(game, view.seat, moves) else None


def price_range(view: View, deal: Deal) -> tuple[int, int]:
    """Return the lowest and highest prices that the two sides could pay.

    No deal may leave a borrower worth less than nothing.
    """
    if deal.setup and (game := after(view, deal.setup)):
        view = game.view(view.seat)
    given, got = _book_value(view, deal.give), _book_value(view, deal.get)
    most = min(treasury.funds(view), max(0, view.net_worth()) + got - given)
    least = -view.cash_of(deal.to)
    if view.debt_of(deal.to):
        least = max(least, got - given - max(0, view.net_worth(deal.to)))
    return ceil(least), floor(most if view.step == "end" else min(most, view.cash))


def _book_value(view: View, goods: Json) -> float:
    value = sum([view.book_value(tile) for tile in goods.get("properties", ())], 0.0)
    for corp in view.corporations if "shares" in goods else ():
        value += max(0, corp.nav) * goods["shares"].get(corp.ticker, 0) / corp.total_shares
    return value


def offered(view: View, deal: Deal, price: int, ask: Ask | None = None) -> Bargain | None:
    """Return what offering a deal at a price leads to; None if the rules or the rival refuse.

    Without `ask`, the rival is taken to accept.
    """
    game = after(view, deal.setup)
    if game is None:
        return None
    moves = _moves(game.view(view.seat), deal, price)
    if not played(game, view.seat, moves):
        return None
    rival = view.chairman_of(deal.to)
    accept = Action("accept_trade", {"offer": game.open_offers()[-1]})
    made = game.table.state.turn.offers
    use_up_offers(game, rival)  # so that it spends no time on a counter-offer
    if (ask and ask(game, rival).type != accept.type) or not played(game, rival, [accept]):
        return None
    game.table.state.turn.offers = made
    return Bargain(deal, price, [*deal.setup, *moves], game)


def _moves(view: View, deal: Deal, price: int) -> list[Action]:
    """Return the moves that put the cash where it should be, and the offer."""
    give = deal.give | ({"cash": price} if price > 0 else {})
    get = deal.get | ({"cash": -price} if price < 0 else {})
    offer = Action("propose_trade", {"to": deal.to, "give": give, "get": get, **deal.fields})
    corp = deal.fields.get("corp")
    due = price - floor(view.cash_of(corp)) if corp else price
    spare = floor(view.cash) + floor(view.can_borrow()) - max(0, due)
    if deal.hiding_place and spare > 0:
        moves = treasury.loan(view, view.can_borrow()) + treasury.payment(deal.hiding_place, spare)
    else:
        moves = treasury.raise_cash(view, due - view.cash)
    return [*moves, *(treasury.payment(corp, due) if corp else []), offer]


def best_bargain(view: View, deal: Deal, ask: Ask, most: float = inf) -> Bargain | None:
    """Return the deal at about the lowest price that the rival accepts, if within `most`."""
    low, high = price_range(view, deal)
    high = floor(min(high, most))
    best = offered(view, deal, high, ask) if low <= high else None
    while best and best.price - low > CLOSE_ENOUGH:
        price = (low + best.price) // 2
        if cheaper := offered(view, deal, price, ask):
            best = cheaper
        else:
            low = price
    return best
