"""The menu's entries for making and answering offers, and for sending money."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from arena.engine.base.trades.offers import has_offers_left
from arena.engine.base.trades.terms import book_value, tied_by_buildings
from arena.engine.ledger.claims import shortfall
from arena.engine.ledger.net_worth import net_worth
from arena.engine.model.definition import Tile
from arena.engine.model.money import MAX_CENTS
from arena.engine.model.parties import Party
from arena.engine.model.pending import Bundle
from arena.rl.menu.arguments import (
    ALL,
    FIRST_TILE,
    JUST_ENOUGH,
    NO_CASH,
    PRICES,
    item_actions,
    parts_of,
)
from arena.rl.menu.entry import BUSINESS, Actor, Branches, Entry, Values

_NOTHING = Bundle()


def _prices(
    actor: Actor, party: Party, other: Party, give: Bundle, get: Bundle, counters: str = ""
) -> Branches:
    """Yield the offers of these goods, which hold no cash, at each price that can be paid."""
    terms = {"to": other, **actor.acting_for(party)}
    if counters:
        terms["counters"] = counters
    given, got = _value(actor, give), _value(actor, get)
    cash = min(party.cash, MAX_CENTS)
    if given and got:
        yield NO_CASH, {**terms, "give": give, "get": get}
    for action, percent in PRICES:
        paid = got * percent // 100 - given if got else -(given * percent // 100)
        if 0 < paid <= cash:
            yield action, {**terms, "give": _with_cash(give, paid), "get": get}
        elif 0 < -paid <= min(other.cash, MAX_CENTS):
            yield action, {**terms, "give": give, "get": _with_cash(get, -paid)}
    if got and cash:
        yield ALL, {**terms, "give": _with_cash(give, cash), "get": get}


def _value(actor: Actor, goods: Bundle) -> int:
    """Return the book value of goods. Those that have none count as much as the jail fine."""
    if goods.is_empty():
        return 0
    fine: int = actor.table.options["jail_fine"]
    return book_value(actor.table, goods) or fine


def _with_cash(goods: Bundle, cash: int) -> Bundle:
    return Bundle(cash, goods.properties, goods.assets, goods.items, goods.extras)


def tradable(actor: Actor, parties: list[Party]) -> Iterator[tuple[Party, Tile]]:
    """Yield each deed of these parties that no building ties, with its owner."""
    table = actor.table
    for party in parties:
        for tile in table.deeds.held_by(party.id):
            if not tied_by_buildings(table, tile):
                yield party, tile


def _buyers(actor: Actor, seller: Party, goods: Bundle) -> Branches:
    for party in actor.own if goods.properties else actor.own[:1]:
        yield actor.action_of[party.id], partial(_prices, actor, party, seller, _NOTHING, goods)


def _customers(actor: Actor, seller: Party, goods: Bundle) -> Branches:
    for other in actor.others if goods.properties else actor.rivals:
        yield actor.action_of[other.id], partial(_prices, actor, seller, other, goods, _NOTHING)


def _buy_deed(actor: Actor) -> Branches:
    if any(party.cash for party in actor.own):
        for other, tile in tradable(actor, actor.others):
            yield FIRST_TILE + tile.index, partial(_buyers, actor, other, Bundle(0, (tile,)))


def _sell_deed(actor: Actor) -> Branches:
    for party, tile in tradable(actor, actor.own):
        yield FIRST_TILE + tile.index, partial(_customers, actor, party, Bundle(0, (tile,)))


def _swap_deeds(actor: Actor) -> Branches:
    def own_deeds(other: Party, get: Bundle) -> Branches:
        for party, tile in tradable(actor, actor.own):
            give = Bundle(0, (tile,))
            yield FIRST_TILE + tile.index, partial(_prices, actor, party, other, give, get)

    # A debtor's swaps are mostly refused, and there are too many to try them all.
    if actor.step != "debt" and any(tradable(actor, actor.own)):
        for other, tile in tradable(actor, actor.others):
            yield FIRST_TILE + tile.index, partial(own_deeds, other, Bundle(0, (tile,)))


def _buy_item(actor: Actor) -> Branches:
    def holders(item: str) -> Branches:
        for rival in actor.rivals:
            if item in rival.items:
                goods = Bundle(items={item: 1})
                yield actor.action_of[rival.id], partial(_buyers, actor, rival, goods)

    for item in {item for rival in actor.rivals for item in rival.items}:
        yield actor.table.rules.once(item_actions)[item], partial(holders, item)


def _sell_item(actor: Actor) -> Branches:
    for item in actor.player.items:
        customers = partial(_customers, actor, actor.player, Bundle(items={item: 1}))
        yield actor.table.rules.once(item_actions)[item], customers


def _stakes(actor: Actor, holder: Party, ticker: str) -> Branches:
    then = _customers if holder is actor.player else _buyers
    for action, count in parts_of(holder.shares[ticker]):
        yield action, partial(then, actor, holder, Bundle(assets={"shares": {ticker: count}}))


def _buy_stake(actor: Actor) -> Branches:
    def holders(ticker: str) -> Branches:
        for rival in actor.rivals:
            if ticker in rival.shares:
                yield actor.action_of[rival.id], partial(_stakes, actor, rival, ticker)

    for corp in actor.corporations if actor.player.cash else ():
        yield actor.action_of[corp.id], partial(holders, corp.id)


def _sell_stake(actor: Actor) -> Branches:
    for corp in actor.corporations:
        if corp.id in actor.player.shares:
            yield actor.action_of[corp.id], partial(_stakes, actor, actor.player, corp.id)


def _counter(actor: Actor) -> Branches:
    offer, party = actor.offer, actor.table.party
    if offer.into:
        return ()  # a counter-offer cannot ask for deeds on a corporation's behalf
    give, get = replace(offer.get, cash=0), replace(offer.give, cash=0)
    return _prices(actor, party(offer.to), party(offer.giver), give, get, offer.id)


def _answer(actor: Actor) -> Values:
    return {"offer": actor.request}


def _payees(actor: Actor) -> Branches:
    table, cash = actor.table, actor.player.cash

    def amounts(to: Party) -> Branches:
        terms: Values = {"to": to}
        if to in actor.own:
            terms["issue_shares"] = net_worth(table, to) > 0
            if 0 < (short := shortfall(table, to)) <= min(cash, MAX_CENTS):
                yield JUST_ENOUGH, {**terms, "amount": short}
        for action, amount in parts_of(cash):
            yield action, {**terms, "amount": amount}

    for party in (*actor.rivals, *actor.corporations) if cash else ():
        yield actor.action_of[party.id], partial(amounts, party)


def _offer(
    name: str, about: str, branches: Callable[[Actor], Branches], steps: tuple[str, ...] = BUSINESS
) -> Entry:
    def while_offers_are_left(actor: Actor) -> Branches:
        return branches(actor) if has_offers_left(actor.table, actor.player) else ()

    return Entry(name, "propose_trade", steps, about, while_offers_are_left)


ENTRIES = (
    _offer("buy_deed", "A rival's `tile`, the buyer, the price", _buy_deed),
    _offer("sell_deed", "A `tile`, the buyer, the price", _sell_deed),
    _offer("swap_deeds", "A rival's `tile`, a `tile` of its own, the price", _swap_deeds),
    _offer("buy_item", "An `item`, its holder, the price", _buy_item),
    _offer("sell_item", "An `item`, the buyer, the price", _sell_item),
    _offer(
        "buy_stake", "A `corporation`, a holder, a `part` of their shares, the price", _buy_stake
    ),
    _offer(
        "sell_stake", "A `corporation`, a `part` of its shares, the buyer, the price", _sell_stake
    ),
    Entry(
        "send_money",
        "send_money",
        BUSINESS,
        "The payee, then a `part` of the seat's cash or `just_enough` for its corporation's debts",
        _payees,
    ),
)
ANSWERS = (
    _offer("counter", "Another price for the goods of the offer", _counter, ("offer",)),
    Entry("accept_trade", "accept_trade", ("offer",), "", values=_answer),
    Entry("decline_trade", "decline_trade", ("offer",), "", values=_answer),
)
