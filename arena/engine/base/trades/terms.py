"""What an offer may hold, and the deal that accepting it would be."""

from typing import Any

from arena.engine.errors import ActionError, bad_payload, not_allowed
from arena.engine.ledger.claims import owed_by
from arena.engine.ledger.deals import Deal
from arena.engine.ledger.permissions import need_deeds, need_in_play
from arena.engine.model.definition import Tile
from arena.engine.model.money import half_up, usd
from arena.engine.model.parties import Party, Player
from arena.engine.model.pending import Bundle, Offer
from arena.engine.payloads import read_corp, read_object, read_tiles
from arena.engine.registry.fields import (
    Field,
    parse_if_json,
    read_cents,
    read_choice,
    read_count,
    read_list,
    read_word,
    snake_case,
)
from arena.engine.table import Table


def _read_shares(table: Table, value: Any) -> dict[str, int]:
    value = parse_if_json(value)
    if not isinstance(value, dict):
        raise bad_payload('Map tickers to counts, as in {"ABC": 100}.')
    return _added([(read_corp(table, name).id, read_count(n)) for name, n in value.items()])


def _read_items(table: Table, value: Any) -> dict[str, int]:
    value = parse_if_json(value)
    pairs = list(value.items()) if isinstance(value, dict) else [(v, 1) for v in read_list(value)]
    known = tuple(table.rules.items)
    return _added([(read_choice(snake_case(read_word(k)), known), read_count(n)) for k, n in pairs])


def _added(pairs: list[tuple[str, int]]) -> dict[str, int]:
    if len({name for name, _ in pairs}) < len(pairs):
        raise bad_payload("Something is named twice. Map each name to one count.")
    return {name: count for name, count in sorted(pairs) if count}


_CASH = Field("money", lambda table, value: read_cents(value), required=False)
_PARTS = {
    "cash": _CASH,
    "properties": Field("tiles", read_tiles, required=False),
    "shares": Field("shares", _read_shares, required=False),
    "items": Field("items", _read_items, required=False),
    "new_shares_worth": _CASH,
}


def _read_bundle(table: Table, value: Any) -> Bundle:
    return Bundle(**read_object(table, _PARTS, value))


BUNDLE = Field("bundle", _read_bundle, lambda bundle: bundle.to_json(), required=False)


def book_value(table: Table, bundle: Bundle) -> int:
    value = bundle.cash + bundle.new_shares_worth
    value += sum([table.deeds.book_value(tile) for tile in bundle.properties])
    value += sum([table.rules.items[item].value * n for item, n in bundle.items.items()])
    for ticker, count in bundle.shares.items():
        value += sum(table.fire("share_value", ticker, count))
    return value


def tied_by_buildings(table: Table, tile: Tile) -> bool:
    """A building that needs only its own deed, such as a depot, goes along with it."""
    ladder = table.board.ladder[tile.index]
    return any(rung.needs != "deed" for rung in ladder) and table.deeds.built_in_group(tile)


def deal_of(table: Table, offer: Offer) -> Deal:
    """Checked when an offer is made, and again when it is accepted."""
    giver, taker = table.party(offer.giver), table.party(offer.to)
    need_in_play(taker)
    if not taker.chairman or taker.chairman == offer.by:
        why = "you decide for both sides" if taker.chairman else f"{taker.id} has no chairman"
        raise not_allowed(f"Two different people must decide a trade, and {why}. Ask another.")
    home = table.party(offer.into) if offer.into else taker
    if offer.into and (home.chairman != offer.to or not offer.give.properties):
        raise not_allowed(f"into takes deeds you give, for a corporation that {offer.to} chairs.")
    deal = Deal("This trade")
    _add_side(table, deal, offer.give, giver, taker, home)
    _add_side(table, deal, offer.get, taker, giver, giver)
    _need_fair_price(table, giver, offer.give, offer.get)
    _need_fair_price(table, taker, offer.get, offer.give)
    table.fire("trade_planned", offer, deal)
    deal.check(table)
    return deal


def _add_side(
    table: Table, deal: Deal, bundle: Bundle, giver: Party, taker: Party, home: Party
) -> None:
    if bundle.cash:
        if bundle.cash > giver.cash:
            raise ActionError(
                "insufficient_funds",
                f"This trade takes {usd(bundle.cash)} from {giver.id}, who has {usd(giver.cash)}. "
                f"Name no more than that, or have {giver.id} raise the rest first.",
            )
        deal.cash.append((giver, taker, bundle.cash, "trade"))
    need_deeds(table, giver, bundle.properties)
    for tile in bundle.properties:
        if tied_by_buildings(table, tile):
            raise not_allowed(
                f"{tile.id} cannot be traded while {giver.id} has a building in its group. "
                "Leave it out."
            )
        deal.deeds.append((giver, home, tile))
    for ticker, count in sorted(bundle.shares.items()):
        _need_count(giver, giver.shares.get(ticker, 0), count, f"{ticker} shares")
        deal.shares.append((giver, taker, ticker, count))
    for item, count in sorted(bundle.items.items()):
        _need_count(giver, giver.items.get(item, 0), count, item)
        if not isinstance(taker, Player):
            raise not_allowed(f"A corporation holds no items. Leave {item} out.")
        deal.items.append((giver, taker, item, count))
    if bundle.new_shares_worth and isinstance(giver, Player):
        raise not_allowed("new_shares_worth belongs on a corporation's side. Use shares instead.")


def _need_count(party: Party, held: int, count: int, what: str) -> None:
    if count > held:
        raise not_allowed(f"{party.id} holds {held:,} of {what}, not {count:,}. Name fewer.")


def _need_value_for_debtors_shares(table: Table, party: Party, goes: Bundle, comes: Bundle) -> None:
    """Or a debtor could pass the chair to a friend, who would then empty the corporation."""
    for claim in table.state.claims:
        if party.id in table.party(claim.debtor).shares:
            least = half_up(book_value(table, goes), 2)
            if book_value(table, comes) < least:
                raise not_allowed(
                    f"{claim.debtor} is in debt and holds shares of {party.id}, so it must get at "
                    f"least half the book value it gives up: {usd(least)}. Give it more."
                )


def _need_fair_price(table: Table, party: Party, goes: Bundle, comes: Bundle) -> None:
    debtor = table.party(party.chairman)
    owed = owed_by(table, debtor)
    if not owed:
        _need_value_for_debtors_shares(table, party, goes, comes)
        return
    goods = book_value(table, goes) - goes.cash
    least = half_up(goods, 2)
    if comes.cash - goes.cash < least:
        raise not_allowed(
            f"{debtor.id} owes {usd(owed)}, so {party.id} must net cash of half the book value it "
            f"gives up: {usd(least)} for {usd(goods)}, not {usd(comes.cash - goes.cash)}. "
            "Change the cash."
        )
