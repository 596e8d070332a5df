"""Offers by which a party that is short sells what it holds."""

from collections.abc import Iterator
from dataclasses import replace

from arena.engine.base.trades.terms import book_value, tied_by_buildings
from arena.engine.ledger.permissions import acting_field
from arena.engine.model.definition import Json, Tile
from arena.engine.model.messages import refusal
from arena.engine.model.money import dollars
from arena.engine.model.parties import Party, Player
from arena.engine.model.pending import Bundle
from arena.engine.table import Table


def counterparts(table: Table, player: Player) -> list[Party]:
    """Return the parties that somebody else decides for."""
    return [
        party
        for party in table.state.parties.values()
        if party.controller and party.controller != player.id and not party.out
    ]


def _deeds_to_sell(table: Table, party: Party) -> list[Tile]:
    """Return the deeds that the party can trade, cheapest first."""
    deeds = [t for t in table.deeds.held_by(party.id) if not tied_by_buildings(table, t)]
    return sorted(deeds, key=table.deeds.book_value)


def _goods(table: Table, party: Party, worth: int) -> list[Bundle]:
    """Return ever larger bundles of the party's things, until one is worth this much."""
    deeds = sorted(_deeds_to_sell(table, party), key=lambda t: table.deeds.mortgaged[t.index])
    bundles = [Bundle()]

    def missing() -> int:
        return worth - book_value(table, bundles[-1])

    for tile in deeds:
        if missing() > 0:
            bundles.append(replace(bundles[-1], properties=(*bundles[-1].properties, tile)))
    for item, held in sorted(party.items.items()):
        count = _how_many(missing(), held, held * table.rules.items[item].value)
        if count:
            bundles.append(replace(bundles[-1], items=bundles[-1].items | {item: count}))
    for kind in table.rules.assets.values():
        for name, held in sorted(party.holdings[kind.name].items()):
            count = _how_many(missing(), held, kind.value(table, name, held))
            if count:
                assets = bundles[-1].assets
                more = {kind.name: assets.get(kind.name, {}) | {name: count}}
                bundles.append(replace(bundles[-1], assets=assets | more))
    return bundles[1:]


def _how_many(missing: int, held: int, worth_of_all: int) -> int:
    return min(held, -(-missing * held // worth_of_all)) if missing > 0 and worth_of_all else 0


def sales(table: Table, player: Player, party: Party, short: int) -> Iterator[Json]:
    """Yield offers at book value, or at all the buyer's cash if that is half of it or more."""
    enough = _goods(table, party, short)[-1:]
    if not enough:
        tied = ": deeds with buildings in their group cannot be traded"
        why = tied if table.deeds.held_by(party.id) else ""
        raise refusal(f"{{party:Has}} nothing of value to sell{why}.", party=party.id)
    lots = [Bundle(properties=(tile,)) for tile in _deeds_to_sell(table, party)]
    enough += [lot for lot in lots if book_value(table, lot) >= short][:1]
    offers, richest = [], True
    for buyer in sorted(counterparts(table, player), key=lambda buyer: -buyer.cash):
        bundles = [goods for goods in enough if book_value(table, goods) <= buyer.cash]
        if richest:
            # Where the last bundle is too dear for the buyer, a smaller one may do.
            bundles += _goods(table, party, buyer.cash)[-2:]
            bundles += [lot for lot in lots if book_value(table, lot) <= 2 * buyer.cash][-3:]
            richest = not isinstance(buyer, Player)  # other parties cannot take everything
        for goods in bundles:
            if book_value(table, goods) <= 2 * buyer.cash:
                price = {"cash": dollars(min(book_value(table, goods), buyer.cash))}
                offers.append({"to": buyer.id, "give": goods.to_json(), "get": price})
    if not offers:
        raise refusal("No rival can pay even half the book value of anything that can be sold.")
    return (offer | acting_field(party) for offer in offers)


def offers_of_cash(table: Table, player: Player, party: Party, short: int) -> Iterator[Json]:
    """Yield an answer to each open offer that would bring the party cash."""
    for offer in table.state.offers:
        if offer.to == party.id and offer.give.cash > offer.get.cash:
            yield {"offer": offer.id}
