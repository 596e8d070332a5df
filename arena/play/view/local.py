"""Answers a view's questions about the rules by running them."""

from arena.engine import referee
from arena.engine.base.rent import rent_of
from arena.engine.errors import SetupError
from arena.engine.model.definition import Json
from arena.engine.model.money import dollars
from arena.engine.registry.actions import Action
from arena.engine.saving import save_public
from arena.engine.table import Table
from arena.play.presentation import seat_state


class LocalReferee:
    """Tells one seat what is legal and what rents are, where the game's rules are installed."""

    def __init__(self, table: Table, seat: str) -> None:
        self._table = table
        self._player = table.state.seats[seat]

    def rent(self, tile: str, roll: int) -> float:
        return dollars(rent_of(self._table, self._table.board.by_id[tile], roll))

    def legal_types(self) -> list[str]:
        return referee.legal_types(self._table, self._player)

    def legal_actions(self, type: str | None) -> list[Action]:
        if type is None:
            return ready_actions(seat_state.legal_actions(self._table, self._player, full=True))
        kind = self._table.rules.actions.get(type)
        found = referee.examples(self._table, self._player, kind) if kind else ()
        return [Action(type, payload or None) for payload in found]

    def action_types(self) -> list[str]:
        kinds = self._table.rules.actions.values()
        return [kind.type for kind in kinds if kind.listed and kind.when != "host"]

    def example(self, type: str) -> Action | None:
        kind = self._table.rules.actions.get(type)
        payload = next(referee.examples(self._table, self._player, kind), None) if kind else None
        return None if payload is None else Action(type, payload or None)

    def allows(self, action: Action) -> bool:
        return referee.allows(self._table, self._player.id, action.type, action.payload)

    def default_action(self) -> Action:
        action = referee.default_action(self._table, self._player)
        if action is None:
            raise SetupError(f"{self._player.id} owes no decision now, so it has no default.")
        return action

    def public(self) -> Json:
        return save_public(self._table)


def ready_actions(listed: list[Json]) -> list[Action]:
    """Turn a state's `legal_actions` into one Action for each example."""
    return [
        Action(action["type"], payload or None)
        for action in listed
        for payload in action.get("examples", [None])
    ]
