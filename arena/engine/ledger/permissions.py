"""Checks of who may act: for which party, with which deeds, and not while in debt."""

from collections.abc import Iterable, Iterator

from arena.engine.ledger.claims import owed_by
from arena.engine.model.definition import Json, Tile
from arena.engine.model.messages import lacking, refusal
from arena.engine.model.money import dollars
from arena.engine.model.parties import Party, Player
from arena.engine.table import Table


def need_in_play(party: Party) -> None:
    """Refuse an action that involves a party that is out of the game."""
    if party.out:
        raise refusal(
            "{party:party} is {out} and takes no more part.",
            "Pick another.",
            party=party.id,
            out=party.kind.out,
        )


def acting_for(player: Player, party: Party | None = None) -> Party:
    """Return the party that a payload names, which the player must decide for, or the player.

    A plan that takes `**acting` lets a module add such a field, and passes its values here.
    """
    if party is None:
        return player
    need_in_play(party)
    if party.controller != player.id:
        raise party.kind.refuse_outsider(party)
    return party


def acting_field(party: Party) -> Json:
    """Return the part of a payload that names the party to act for; none for a player."""
    return {party.kind.field: party.id} if party.kind.field else {}


def each_actor(table: Table, player: Player) -> Iterator[tuple[Party, Json]]:
    """Yield each party that a player may act for, with the part of a payload that says so."""
    for party in table.run_by(player):
        yield party, acting_field(party)


def need_deeds(table: Table, party: Party, tiles: Iterable[Tile]) -> None:
    """Refuse unless the party owns all these deeds."""
    for tile in tiles:
        owner = table.deeds.owner[tile.index]
        if owner != party.id:
            whose = "it belongs to {owner:party}" if owner else "nobody does"
            raise refusal(
                "{party:party} does not own {tile:tile}: " + whose + ".",
                "Leave it out.",
                party=party.id,
                tile=tile.id,
                owner=owner,
            )


def need_no_claim(table: Table, player: Player, what: str) -> None:
    """Refuse a player who has a claim open. `what` names the action."""
    owed = owed_by(table, player)
    if owed:
        error = refusal(
            "You cannot {what} while you owe {owed:money}.", what=what, owed=dollars(owed)
        )
        raise lacking(error, player.id, owed)
