"""Why each move that a seat cannot make now is closed."""

from itertools import islice
from typing import Final

from arena.engine import referee
from arena.engine.errors import ActionError, Message
from arena.engine.model.definition import Json
from arena.engine.model.parties import Player
from arena.engine.registry.actions import ActionKind
from arena.engine.table import Table

_NOTHING_TO_USE: Final = Message("There is nothing to do it with now.")


def closed_moves(table: Table, player: Player) -> dict[str, Message]:
    """Return the reason for each listed action that is not legal, other than answers, by type."""
    return {
        kind.type: _reason(table, player, kind)
        for kind in table.rules.actions.values()
        if kind.listed
        and kind.type not in table.rules.untold
        and kind.role != "answer"
        and kind.when != "host"
        and next(referee.examples(table, player, kind), None) is None
    }


def _reason(table: Table, player: Player, kind: ActionKind) -> Message:
    blocked = referee.why_closed(table, player, kind)
    if blocked is not None:
        return blocked[1]
    try:
        if kind.needs is not None:
            kind.needs(table, player)
        payloads: list[Json] = [{}]
        if kind.examples is not None:
            payloads = list(islice(kind.examples(table, player), 1))
        if not payloads and kind.raising is not None:
            payloads = list(islice(kind.raising(table, player, player, 1), 1))
        for payload in payloads:
            referee.plan(table, player.id, kind.type, payload)
    except ActionError as error:
        return error.details
    return _NOTHING_TO_USE
