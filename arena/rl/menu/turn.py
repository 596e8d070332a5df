"""The menu's entries for rolling, buying, bidding, jail, building and mortgages."""

from collections.abc import Callable, Iterable
from functools import partial

from arena.engine.base.auctions import current_auction
from arena.engine.base.building import open_sites
from arena.engine.finance.mortgages import mortgageable, redeemable
from arena.engine.ledger.claims import shortfall
from arena.engine.model.definition import Tile
from arena.engine.model.money import DOLLAR, MAX_CENTS
from arena.engine.model.parties import Party
from arena.engine.table import Table
from arena.rl.menu.arguments import ALL, FIRST_TILE, JUST_ENOUGH, PRICES
from arena.rl.menu.entry import BUSINESS, Actor, Branches, Entry, Values

_SALE = ("sale", "debt")
_JAIL = ("jail", "debt")


def _buyers(actor: Actor) -> Branches:
    for party in actor.own:
        yield actor.action_of[party.id], actor.acting_for(party)


def _bids(actor: Actor) -> Branches:
    auction, cash = current_auction(actor.table), min(actor.player.cash, MAX_CENTS)
    yield JUST_ENOUGH, {"amount": auction.high_bid + DOLLAR}
    for action, percent in PRICES:
        if auction.high_bid < (ceiling := auction.tile.price * percent // 100) <= cash:
            yield action, {"up_to": ceiling}
    yield ALL, {"up_to": cash}


def _only_when_short(actor: Actor) -> Values | None:
    return {} if shortfall(actor.table, actor.player) else None


def _deeds(
    find: Callable[[Table, Party], Iterable[Tile]], by_level: bool, actor: Actor
) -> Branches:
    for party in actor.own:
        for tile in find(actor.table, party):
            properties = {tile: 1} if by_level else (tile,)
            yield FIRST_TILE + tile.index, {"properties": properties, **actor.acting_for(party)}


def _sites(table: Table, party: Party) -> list[Tile]:
    cost, level = table.board.step_cost, table.deeds.level
    return [t for t in open_sites(table, party.id) if cost(t, level[t.index]) <= party.cash]


def _built(table: Table, party: Party) -> list[Tile]:
    return [tile for tile in table.deeds.held_by(party.id) if table.deeds.level[tile.index]]


ENTRIES = (
    Entry("roll_dice", "roll_dice", ("roll", "jail", "sale", "debt"), ""),
    Entry("end_turn", "end_turn", ("sale", "debt", "end"), "With a debt unpaid, it is bankruptcy"),
    Entry("buy_property", "buy_property", _SALE, "The buyer", _buyers),
    Entry("start_auction", "start_auction", _SALE, ""),
    Entry("leave_property", "leave_property", _SALE, ""),
    Entry(
        "place_bid",
        "place_bid",
        ("auction",),
        "`just_enough` for the least open bid, or a secret ceiling: a `price` of the list price, "
        "or `part:100%` of the seat's cash",
        _bids,
    ),
    Entry("pass_auction", "pass_auction", ("auction",), ""),
    Entry("pay_jail_fine", "pay_jail_fine", _JAIL, ""),
    Entry("use_jail_card", "use_jail_card", _JAIL, ""),
    Entry(
        "resign", "resign", BUSINESS, "Open only to a seat that is short", None, _only_when_short
    ),
    Entry(
        "build", "build", BUSINESS, "A `tile`, which gains one level", partial(_deeds, _sites, True)
    ),
    Entry(
        "sell_building",
        "sell_buildings",
        BUSINESS,
        "A `tile`, which loses one level",
        partial(_deeds, _built, True),
    ),
    Entry("mortgage", "mortgage", BUSINESS, "A `tile`", partial(_deeds, mortgageable, False)),
    Entry("unmortgage", "unmortgage", BUSINESS, "A `tile`", partial(_deeds, redeemable, False)),
)
