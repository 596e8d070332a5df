"""Option `mortgages`: mortgaging a deed, and lifting the mortgage."""

from collections.abc import Iterator
from typing import Final

from arena.engine.errors import Wording, not_allowed
from arena.engine.ledger.deals import Deal
from arena.engine.ledger.payments import need_cash, pay
from arena.engine.ledger.permissions import acting_field, acting_for, each_actor, need_deeds
from arena.engine.model.deeds import mortgage_value
from arena.engine.model.definition import Json, Tile
from arena.engine.model.messages import refusal
from arena.engine.model.money import dollars, percent_of, usd
from arena.engine.model.parties import Party, Player
from arena.engine.model.pending import Offer
from arena.engine.payloads import TILES, ids_of
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.kinds import Figure
from arena.engine.registry.rules import Rules
from arena.engine.table import Table

_INTEREST: Final = 10  # percent of the mortgage


def _interest(tile: Tile) -> int:
    return percent_of(mortgage_value(tile), _INTEREST)


def redemption(tile: Tile) -> int:
    """Return what it costs to lift a deed's mortgage."""
    return mortgage_value(tile) + _interest(tile)


def mortgage_deeds(table: Table, party: Party, tiles: list[Tile]) -> None:
    amount = 0
    for tile in tiles:
        amount += mortgage_value(tile)
        table.deeds.set(tile, party.id, 0, True)
    table.emit("mortgaged", party=party.id, tiles=ids_of(tiles), amount=dollars(amount))
    pay(table, table.bank, party, amount, "mortgage")


def _plan_mortgage(
    table: Table, player: Player, properties: tuple[Tile, ...], **acting: Party
) -> Effect:
    party = acting_for(player, *acting.values()) if acting else player
    need_deeds(table, party, properties)
    for tile in properties:
        if table.deeds.mortgaged[tile.index]:
            raise refusal("{tile:tile} is already mortgaged.", "Leave it out.", tile=tile.id)
        if table.deeds.built_in_group(tile):
            sell = Wording("sell_buildings first.", "sell buildings first.")
            raise refusal(
                "{tile:tile} cannot be mortgaged with buildings in its group:",
                sell if table.options["sell_buildings"] else "pick another.",
                tile=tile.id,
            )
    return lambda: mortgage_deeds(table, party, list(properties))


def _plan_unmortgage(
    table: Table, player: Player, properties: tuple[Tile, ...], **acting: Party
) -> Effect:
    party = acting_for(player, *acting.values()) if acting else player
    need_deeds(table, party, properties)
    for tile in properties:
        if not table.deeds.mortgaged[tile.index]:
            raise refusal("{tile:tile} is not mortgaged.", "Leave it out.", tile=tile.id)
    cost = sum([redemption(tile) for tile in properties])
    need_cash(table, party, cost, f"The mortgage plus {_INTEREST}%")

    def redeem() -> None:
        for tile in properties:
            table.deeds.set(tile, party.id, 0, False)
        table.emit("unmortgaged", party=party.id, tiles=ids_of(properties), amount=dollars(cost))
        pay(table, party, table.bank, cost, "mortgage")

    return redeem


def mortgageable(table: Table, party: Party) -> list[Tile]:
    """Return the party's deeds that can be mortgaged now."""
    deeds = table.deeds
    mortgaged, level = deeds.mortgaged, deeds.level
    return [
        tile
        for tile in deeds.held_by(party.id)
        if not (mortgaged[tile.index] or level[tile.index] or deeds.built_in_group(tile))
    ]


def redeemable(table: Table, party: Party) -> list[Tile]:
    """Return the party's mortgaged deeds that it has the cash to lift, each by itself."""
    held, mortgaged = table.deeds.held_by(party.id), table.deeds.mortgaged
    return [tile for tile in held if mortgaged[tile.index] and redemption(tile) <= party.cash]


def cheapest_to_mortgage(table: Table, party: Party, short: int) -> list[Tile]:
    """Return the cheapest deeds whose mortgages raise this much, or all if they do not."""
    free = mortgageable(table, party)
    free.sort(key=mortgage_value)
    for taken, tile in enumerate(free):
        if short <= 0:
            return free[:taken]
        short -= mortgage_value(tile)
    return free


def _mortgages_to_raise(table: Table, player: Player, party: Party, short: int) -> Iterator[Json]:
    free = mortgageable(table, party)
    if not free:
        held = table.deeds.held_by(party.id)
        built = any(table.deeds.built_in_group(tile) for tile in held)
        which = "free of a mortgage and of buildings in its group" if built else "left to mortgage"
        raise refusal(f"{{party:Has}} no deed {which if held else 'to mortgage'}.", party=party.id)
    alone = sorted([tile for tile in free if mortgage_value(tile) >= short], key=mortgage_value)
    for tiles in (alone[:1], cheapest_to_mortgage(table, party, short), free):
        if tiles:
            yield {"properties": ids_of(tiles)} | acting_field(party)


def _charge_interest_on_trade(table: Table, offer: Offer, deal: Deal) -> None:
    for _, taker, tile in deal.deeds:
        if table.deeds.mortgaged[tile.index]:
            deal.cash.append((taker, table.bank, _interest(tile), "mortgage_interest"))


def _mortgages(table: Table, player: Player) -> Iterator[Json]:
    for party, acting in each_actor(table, player):
        for tile in mortgageable(table, party):
            yield {"properties": [tile.id], **acting}


def _redemptions(table: Table, player: Player) -> Iterator[Json]:
    for party, acting in each_actor(table, player):
        for tile in redeemable(table, party):
            yield {"properties": [tile.id], **acting}


def _need_cash_to_redeem(table: Table, player: Player) -> None:
    for party in table.run_by(player):
        owing = [t for t in table.deeds.held_by(party.id) if table.deeds.mortgaged[t.index]]
        if owing:
            need_cash(table, party, min(map(redemption, owing)), "The cheapest mortgage to lift")
    raise not_allowed("You have no mortgaged deed.")


def _deed_figure(table: Table, tile: Tile) -> Figure:
    if table.deeds.mortgaged[tile.index]:
        return Figure("To lift the mortgage", usd(redemption(tile)))
    return Figure("Mortgage value", usd(mortgage_value(tile)))


_DEEDS = {
    "properties": TILES,
}
_ACTIONS = (
    ActionKind(
        "mortgage",
        "Take half of each deed's price.",
        _plan_mortgage,
        _DEEDS,
        _mortgages,
        raises_cash=True,
        gerund="mortgaging",
        raising=_mortgages_to_raise,
    ),
    ActionKind(
        "unmortgage",
        "Repay it plus 10%.",
        _plan_unmortgage,
        _DEEDS,
        _redemptions,
        needs=_need_cash_to_redeem,
    ),
)


def register(rules: Rules) -> None:
    rules.unlogged_payments("mortgage")
    if rules.switch("mortgages", "Deeds can be mortgaged", _ACTIONS):
        rules.on("deed_figure", _deed_figure)
        rules.on("trade_planned", _charge_interest_on_trade)
        rules.event(
            "mortgaged",
            "{party:party} mortgaged {tiles:tiles} for {amount:money}",
            "{party:party} will mortgage {tiles:tiles} for {amount:money}",
        )
        rules.event(
            "unmortgaged",
            "{party:party} unmortgaged {tiles:tiles} for {amount:money}",
            "{party:party} will lift the mortgage on {tiles:tiles} for {amount:money}",
        )
