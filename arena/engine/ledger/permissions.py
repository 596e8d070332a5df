"""Items, and who may act with which deeds."""

from collections.abc import Iterable, Iterator

from arena.engine.errors import not_allowed
from arena.engine.ledger.claims import owed_by
from arena.engine.ledger.payments import ways_to_raise
from arena.engine.model.definition import Json, Tile
from arena.engine.model.money import usd
from arena.engine.model.parties import Party, Player
from arena.engine.table import Table


def need_in_play(party: Party) -> None:
    if party.out:
        fate = "bankrupt" if isinstance(party, Player) else "insolvent"
        raise not_allowed(f"{party.id} is {fate} and takes no more part. Pick another.")


def acting_for(player: Player, corp: Party | None) -> Party:
    """The player, or the corporation that their payload names, which they must chair."""
    if corp is None:
        return player
    need_in_play(corp)
    if corp.chairman != player.id:
        chair = f"which is {corp.chairman}" if corp.chairman else "and its chair is empty"
        raise not_allowed(
            f"Only the chairman of {corp.id} can do that, {chair}. "
            "More than half of its shares, held or voting for you, take the chair."
        )
    return corp


def each_actor(table: Table, player: Player) -> Iterator[tuple[Party, Json]]:
    """Everyone a player may act for, with the part of a payload that says so."""
    for party in table.run_by(player):
        yield party, {} if party is player else {"corp": party.id}


def need_deeds(table: Table, party: Party, tiles: Iterable[Tile]) -> None:
    for tile in tiles:
        owner = table.deeds.owner[tile.index]
        if owner != party.id:
            whose = f"it belongs to {owner}" if owner else "nobody does"
            raise not_allowed(f"{party.id} does not own {tile.id}: {whose}. Leave it out.")


def need_no_claim(table: Table, player: Player, what: str) -> None:
    owed = owed_by(table, player)
    if owed:
        raise not_allowed(
            f"You cannot {what} while you owe {usd(owed)}. "
            f"Raise it first by {ways_to_raise(table)}."
        )
