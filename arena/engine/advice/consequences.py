"""What else an action will change, for every party, beyond the lines that it writes in the log."""

from collections.abc import Iterator
from typing import Final

from arena.engine.base.rent import rent_of, rent_text
from arena.engine.base.turns.turn_order import turns_before_limit
from arena.engine.errors import Message
from arena.engine.ledger.claims import owed_by, shortfall
from arena.engine.model.money import dollars
from arena.engine.model.parties import Player
from arena.engine.table import Table

_MAX_RENTS: Final = 4  # that are told one by one


def consequences(before: Table, after: Table, player: Player) -> list[Message]:
    """Compare the game before and after a player's action, and tell of it in the future tense."""
    if after.state.ending is not None:
        return []
    control = changes_of_control(before, after)
    return [*control, *_debts(before, after, player), *_rents(before, after)]


def changes_of_control(before: Table, after: Table) -> list[Message]:
    """Return what the modules have to tell, such as a chair that moves, and the groups that do."""
    found = [message for more in after.fire("consequences", before) for message in more]
    return [*found, *_groups(before, after)]


def _debts(before: Table, after: Table, player: Player) -> Iterator[Message]:
    for was in before.state.parties.values():
        party = after.party(was.id)
        if party.out or not party.controller:
            continue
        owed, short = owed_by(after, party), shortfall(after, party)
        facts = {"party": party.id, "owed": dollars(owed), "short": dollars(short)}
        if owed < owed_by(before, was):
            left = "still owe {owed:money}" if owed else "have no claim left to pay"
            yield Message("{party:party} will " + left, "", facts)
        elif isinstance(party, Player) and not turns_before_limit(after, party):
            continue
        elif party.controller != player.id and short > shortfall(before, was):
            # The player's own shortfalls are warnings.
            yield Message("{party:party} will be {short:money} short of what falls due", "", facts)


def _groups(before: Table, after: Table) -> Iterator[Message]:
    for name, tiles in after.board.groups.items():
        first = tiles[0]
        was, now = [
            table.deeds.owner[first.index] if table.deeds.holds(first, "group") else ""
            for table in (before, after)
        ]
        if was == now or len(tiles) == 1:
            continue
        if was and not after.party(was).out:
            lost = "{party:party} will no longer hold the whole {group:words} group"
            yield Message(lost, "", {"party": was, "group": name})
        if now:
            gained = "{party:party} will hold the whole {group:words} group"
            yield Message(gained, "", {"party": now, "group": name})


def _rents(before: Table, after: Table) -> Iterator[Message]:
    owned = [tile for tile in after.board.deeds if after.deeds.owner[tile.index]]
    changed = [tile for tile in owned if rent_of(before, tile) != rent_of(after, tile)]
    for tile in changed[:_MAX_RENTS]:
        facts = {"tile": tile.id, "was": rent_text(before, tile), "now": rent_text(after, tile)}
        if not rent_of(after, tile):
            yield Message("{tile:tile} will charge no rent", "", facts)
        elif not rent_of(before, tile):
            yield Message("the rent on {tile:tile} will be {now}", "", facts)
        else:
            yield Message("the rent on {tile:tile} will go from {was} to {now}", "", facts)
    if changed[_MAX_RENTS:]:
        others = {"tiles": [tile.id for tile in changed[_MAX_RENTS:]]}
        yield Message("the rent will also change on {tiles:tiles}", "", others)
