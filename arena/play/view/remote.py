"""A view of a game on another machine, whose own `rules.py` may not be installed here."""

from arena.engine.base.rent import USUAL_ROLL
from arena.engine.model.definition import Json
from arena.engine.model.money import cents
from arena.engine.registry.actions import Action
from arena.engine.registry.rules import Rules
from arena.engine.setup import build_rules
from arena.engine.table import Table
from arena.play.presentation.reference import definition_from_json
from arena.play.view.local import LocalReferee, ready_actions


class Board:
    """A game's fixed part on another machine. Build it once, and a View from each full state."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    @staticmethod
    def from_reference(reference: Json) -> "Board":
        """Build it from the JSON of the `get_rules` topic `definition`."""
        rules = build_rules(definition_from_json(reference), {})
        for name, item in reference["items"].items():
            rules.item(name, item["description"], cents(item["value"]))
        return Board(rules)


class RemoteReferee(LocalReferee):
    """Answers from the state that the server sent, and by the standard rules where it is silent."""

    def __init__(self, table: Table, seat: str, state: Json) -> None:
        super().__init__(table, seat)
        self._state = state
        self._listed: list[Json] = state.get("legal_actions", [])

    def rent(self, tile: str, roll: int) -> float:
        if roll != USUAL_ROLL:
            return super().rent(tile, roll)
        return float(self._state["public"]["deeds"].get(tile, {"rent": 0})["rent"])

    def legal_types(self) -> list[str]:
        return [action["type"] for action in self._listed]

    def legal_actions(self, type: str | None) -> list[Action]:
        return ready_actions([each for each in self._listed if type in (None, each["type"])])

    def action_types(self) -> list[str]:
        return self.legal_types()

    def example(self, type: str) -> Action | None:
        return next(iter(self.legal_actions(type)), None)

    def allows(self, action: Action) -> bool:
        ready = self.legal_actions(action.type)
        if not ready or Action(action.type, action.payload or None) in ready:
            return bool(ready)
        return super().allows(action)

    def default_action(self) -> Action:
        if "default_action" in self._state:
            return Action(**self._state["default_action"])
        return super().default_action()

    def public(self) -> Json:
        return dict(self._state["public"])
