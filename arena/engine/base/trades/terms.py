"""What an offer may hold, and the deal that accepting it would be."""

from dataclasses import replace
from functools import partial
from typing import Any

from arena.engine.errors import bad_payload, not_allowed
from arena.engine.ledger.claims import cash_after_claims, owed_by
from arena.engine.ledger.deals import Deal
from arena.engine.ledger.permissions import need_deeds, need_in_play
from arena.engine.model.definition import Json, Tile
from arena.engine.model.messages import lacking, refusal
from arena.engine.model.money import dollars, half_up
from arena.engine.model.parties import Party, Player
from arena.engine.model.pending import Bundle, Offer
from arena.engine.payloads import read_object, read_tiles
from arena.engine.registry.fields import (
    Field,
    optional,
    parse_if_json,
    read_cents,
    read_choice,
    read_count,
    read_list,
    read_word,
    snake_case,
)
from arena.engine.registry.kinds import AssetKind
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def _read_assets(kind: AssetKind, table: Table, value: Any) -> dict[str, int]:
    value = parse_if_json(value)
    if not isinstance(value, dict):
        raise bad_payload(kind.hint)
    read, write = kind.names.read, kind.names.write
    return _added([(str(write(read(table, name))), read_count(n)) for name, n in value.items()])


def _read_items(table: Table, value: Any) -> dict[str, int]:
    value = parse_if_json(value)
    pairs = list(value.items()) if isinstance(value, dict) else [(v, 1) for v in read_list(value)]
    known = tuple(table.rules.items)
    return _added([(read_choice(snake_case(read_word(k)), known), read_count(n)) for k, n in pairs])


def _added(pairs: list[tuple[str, int]]) -> dict[str, int]:
    if len({name for name, _ in pairs}) < len(pairs):
        raise bad_payload("Something is named twice.", "Map each name to one count.")
    return {name: count for name, count in sorted(pairs) if count}


def _parts_of_a_side(rules: Rules) -> dict[str, Field]:
    money = Field("money", lambda table, value: read_cents(value))
    parts = {"cash": money, "properties": Field("tiles", read_tiles)}
    for kind in rules.assets.values():
        parts[kind.name] = Field(kind.name, partial(_read_assets, kind), only_with=kind.only_with)
    parts["items"] = Field("items", _read_items)
    for extra in rules.trade_extras.values():
        parts[extra.name] = replace(money, only_with=extra.only_with)
    return {name: optional(part) for name, part in parts.items()}


def _read_bundle(table: Table, value: Any) -> Bundle:
    rules = table.rules
    parts = read_object(table, rules.once(_parts_of_a_side), value, forgiving=True)
    cash, deeds, items = parts.pop("cash", 0), parts.pop("properties", ()), parts.pop("items", {})
    assets, extras = {}, {}
    for name, part in parts.items():
        if part and name in rules.assets:
            assets[name] = part
        elif part:
            extras[name] = part
    return Bundle(cash, deeds, assets, items, extras)


BUNDLE = Field("bundle", _read_bundle, lambda bundle: bundle.to_json(), required=False)


def book_value(table: Table, bundle: Bundle) -> int:
    """Return what one side of a trade is worth on paper."""
    value = bundle.cash + sum(bundle.extras.values())
    for tile in bundle.properties:
        value += table.deeds.book_value(tile)
    for item, count in bundle.items.items():
        value += table.rules.items[item].value * count
    for kind, counts in bundle.assets.items():
        if kind in table.rules.assets:  # a remote view may lack the module
            value += sum([table.rules.assets[kind].value(table, *held) for held in counts.items()])
    return value


def real_worth(table: Table, offer: Offer, deal: Deal) -> Json:
    """Return by side, "give" or "get", what sums such as a new issue would really fetch."""
    found = {}
    for side, bundle, giver in (("give", offer.give, offer.giver), ("get", offer.get, offer.to)):
        if bundle.extras:
            worth = 0
            for name, face_value in bundle.extras.items():
                value = table.rules.trade_extras[name].worth
                worth += value(table, deal, table.party(giver)) if value else face_value
            found[side] = dollars(worth)
    return found


def tied_by_buildings(table: Table, tile: Tile) -> bool:
    """Return whether buildings in its group keep a deed from being traded.

    A building that needs only its own deed, such as a depot, goes along with it.
    """
    ladder = table.board.ladder[tile.index]
    return table.deeds.built_in_group(tile) and any(rung.needs != "deed" for rung in ladder)


def deal_of(table: Table, offer: Offer) -> Deal:
    """Return the deal that accepting an offer would be, or refuse it.

    An offer is checked when it is made, and again when it is accepted.
    """
    giver, taker = table.party(offer.giver), table.party(offer.to)
    need_in_play(taker)
    if not taker.controller or taker.controller == offer.by:
        why = (
            "you decide for both sides"
            if taker.controller
            else f"{taker.id} has no {taker.kind.leader}"
        )
        raise not_allowed(f"Two different people must decide a trade, and {why}.", "Ask another.")
    home = table.party(offer.into) if offer.into else taker
    if offer.into and (home.controller != offer.to or not offer.give.properties):
        raise refusal(
            "into takes deeds you give, for a {noun} that {to:party} {verb}s.",
            noun=home.kind.noun,
            to=offer.to,
            verb=home.kind.verb,
        )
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
            error = refusal(
                "This trade takes {amount:money} from {party:party}, who has {cash:money}.",
                "Name no more than that.",
                "insufficient_funds",
                amount=dollars(bundle.cash),
                party=giver.id,
                cash=dollars(giver.cash),
            )
            raise lacking(error, giver.id, bundle.cash - cash_after_claims(table, giver))
        deal.cash.append((giver, taker, bundle.cash, "trade"))
    need_deeds(table, giver, bundle.properties)
    for tile in bundle.properties:
        if tied_by_buildings(table, tile):
            raise refusal(
                "{tile:tile} cannot be traded while {party:has} a building in its group.",
                "Leave it out.",
                tile=tile.id,
                party=giver.id,
            )
        deal.deeds.append((giver, home, tile))
    for kind, counts in bundle.assets.items():
        for name, count in sorted(counts.items()):
            _need_count(giver, giver.holdings[kind].get(name, 0), count, f"{name} {kind}")
            if table.rules.assets[kind].players_only:
                _need_player(taker, kind, name)
            deal.assets[kind].append((giver, taker, name, count))
    for item, count in sorted(bundle.items.items()) if bundle.items else ():
        _need_count(giver, giver.items.get(item, 0), count, item)
        _need_player(taker, "items", item)
        deal.items.append((giver, taker, item, count))
    for name in bundle.extras:
        if not table.rules.trade_extras[name].open_to(giver):
            raise not_allowed(table.rules.trade_extras[name].refusal)


def _need_player(taker: Party, kind: str, name: str) -> None:
    if not isinstance(taker, Player):
        raise refusal(
            "A {noun} holds no {kind}.",
            "Leave {name:words} out.",
            noun=taker.kind.noun,
            kind=kind,
            name=name,
        )


def _need_count(party: Party, held: int, count: int, what: str) -> None:
    if count > held:
        raise refusal(
            "{party:party} holds {held:,} of {what:words}, not {count:,}.",
            "Name fewer.",
            party=party.id,
            held=held,
            what=what,
            count=count,
        )


def _need_fair_price(table: Table, party: Party, goes: Bundle, comes: Bundle) -> None:
    """Refuse a trade by which a debtor gives their creditors' money away."""
    debtor = table.party(party.controller)
    owed = owed_by(table, debtor)
    if not owed:
        table.fire("trade_priced", party, goes, comes)
        return
    goods = book_value(table, goes) - goes.cash
    least = half_up(goods, 2)
    if comes.cash - goes.cash < least:
        raise refusal(
            "{debtor:party} owes {owed:money}, so {party:party} must net cash of half the "
            "book value it gives up: {least:money} for {goods:money}, not {net:money}.",
            "Change the cash.",
            debtor=debtor.id,
            party=party.id,
            owed=dollars(owed),
            least=dollars(least),
            goods=dollars(goods),
            net=dollars(comes.cash - goes.cash),
        )
