"""The menu's entries for floating and running corporations, and for shareholders' votes."""

from collections.abc import Iterator
from functools import partial

from arena.engine.base.trades.offers import has_offers_left
from arena.engine.finance.corporations.charters import PAYOUT, REINVEST, charters, total_shares
from arena.engine.finance.corporations.ipo import movable_lots
from arena.engine.ledger.net_worth import net_worth
from arena.engine.model.definition import Tile
from arena.engine.model.parties import Party
from arena.rl.menu.arguments import FIRST_TILE, PRICES, parts_of
from arena.rl.menu.entry import BUSINESS, Actor, Branches, Entry, Values
from arena.rl.menu.trades import tradable

MOST_CHAIRED = 2  # for floating another: empty shells would crowd real ones out of the slots


def _lots(actor: Actor) -> Iterator[tuple[int, tuple[Tile, ...]]]:
    """Yield each smallest set of deeds that can enter a corporation, under its first tile."""
    for ids in movable_lots(actor.table, actor.player) if actor.step != "debt" else ():
        tiles = tuple([actor.table.board.by_id[id] for id in ids])
        yield FIRST_TILE + tiles[0].index, tiles


def _create_ipo(actor: Actor) -> Branches:
    if len(actor.own[1:]) < MOST_CHAIRED:
        number = len(charters(actor.table).of) + 1
        while (ticker := f"CO{number}") in actor.table.state.parties:
            number += 1
        for action, tiles in _lots(actor):
            yield action, {"ticker": ticker, "properties": tiles}


def _add_to_corporation(actor: Actor) -> Branches:
    def homes(tiles: tuple[Tile, ...]) -> Branches:
        for corp in actor.own[1:]:
            priced = net_worth(actor.table, corp) > 0
            values = {"corp": corp, "properties": tiles, "issue_shares": priced}
            yield actor.action_of[corp.id], values

    for action, tiles in _lots(actor) if actor.own[1:] else ():
        yield action, partial(homes, tiles)


def _amounts(corp: Party, field: str, most: int) -> Branches:
    for action, part in parts_of(most):
        yield action, {"corp": corp, field: part}


def _pay_dividend(actor: Actor) -> Branches:
    for corp in actor.own[1:]:
        yield actor.action_of[corp.id], partial(_amounts, corp, "amount", corp.cash)


def _buy_shares(actor: Actor) -> Branches:
    for corp in actor.corporations:
        if corp.id in corp.shares and (nav := net_worth(actor.table, corp)) > 0:
            affordable = actor.player.cash * total_shares(actor.table, corp) // nav
            most = min(corp.shares[corp.id], affordable)
            yield actor.action_of[corp.id], partial(_amounts, corp, "shares", most)


def _offer_property(actor: Actor) -> Branches:
    table, takers = actor.table, actor.others[len(actor.rivals) :]

    def prices(tile: Tile, corp: Party) -> Branches:
        for action, percent in PRICES:
            if price := table.deeds.book_value(tile) * percent // 100:
                yield action, {"corp": corp, "properties": (tile,), "price": price}

    def corporations(tile: Tile) -> Branches:
        for corp in takers:
            if net_worth(table, corp) > 0:
                yield actor.action_of[corp.id], partial(prices, tile, corp)

    if takers and actor.step != "debt" and has_offers_left(table, actor.player):
        for _, tile in tradable(actor, [actor.player]):
            if not table.deeds.mortgaged[tile.index]:
                yield FIRST_TILE + tile.index, partial(corporations, tile)


def _other_policy(actor: Actor, corporations: list[Party]) -> Branches:
    for corp in corporations:
        pays_out = charters(actor.table).of[corp.id].rent_policy == PAYOUT
        yield actor.action_of[corp.id], {"corp": corp, "policy": REINVEST if pays_out else PAYOUT}


def _held(actor: Actor) -> list[Party]:
    return [corp for corp in actor.corporations if corp.id in actor.player.shares]


def _ballot(approve: bool, actor: Actor) -> Values:
    vote = next(vote for vote in charters(actor.table).votes if vote.id == actor.request)
    return {"corp": actor.table.party(vote.corp), "approve": approve}


def _vote_chairman(actor: Actor) -> Branches:
    def candidates(corp: Party) -> Branches:
        for player in (actor.player, *actor.rivals):
            yield actor.action_of[player.id], {"corp": corp, "candidate": player}

    for corp in _held(actor):
        yield actor.action_of[corp.id], partial(candidates, corp)


ENTRIES = (
    Entry(
        "create_ipo",
        "create_ipo",
        BUSINESS,
        f"A `tile`. Open while the seat chairs fewer than {MOST_CHAIRED} corporations",
        _create_ipo,
    ),
    Entry(
        "add_to_corporation",
        "add_to_corporation",
        BUSINESS,
        "A `tile`, a `corporation`",
        _add_to_corporation,
    ),
    Entry(
        "offer_property",
        "offer_property",
        BUSINESS,
        "A `tile`, a rival's `corporation`, the `price` in new shares",
        _offer_property,
    ),
    Entry(
        "pay_dividend",
        "pay_dividend",
        BUSINESS,
        "A `corporation`, a `part` of its cash",
        _pay_dividend,
    ),
    Entry(
        "buy_shares",
        "buy_shares",
        BUSINESS,
        "A `corporation`, a `part` of the treasury shares that the seat can afford",
        _buy_shares,
    ),
    Entry(
        "set_rent_policy",
        "set_rent_policy",
        ("roll", "jail"),
        "A `corporation`, which gets the other policy",
        lambda actor: _other_policy(actor, actor.own[1:]),
    ),
    Entry(
        "propose_rent_policy",
        "propose_rent_policy",
        BUSINESS,
        "A `corporation`, which votes on the other policy",
        lambda actor: _other_policy(actor, _held(actor)),
    ),
    Entry("vote_chairman", "vote_chairman", BUSINESS, "A `corporation`, a `seat`", _vote_chairman),
)
ANSWERS = (
    Entry("vote_for", "vote", ("vote",), "", values=partial(_ballot, True)),
    Entry("vote_against", "vote", ("vote",), "", values=partial(_ballot, False)),
)
