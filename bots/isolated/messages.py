"""What passes between the arena and a bot's process: a View one way, and an answer the other."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from arena import Action, Board, View
from arena.engine.model.definition import Json
from arena.engine.registry.rules import Rules
from arena.engine.saving import load_table
from arena.engine.setup import build_rules
from arena.loader import catalog
from arena.play.presentation.reference import definition_from_json, reference_of


class LoadRequest(NamedTuple):
    """The first message: which class to import."""

    path: Path
    name: str
    given: str  # the path as the user wrote it
    argv: list[str]


class LoadReply(NamedTuple):
    """What importing a bot's file did."""

    search_path: list[str]
    files: list[str]  # of the modules that it loaded
    mistake: str = ""
    lacks_module: bool = False
    ancestry: tuple[str, ...] = ()


def ancestry_of(kind: type) -> tuple[str, ...]:
    """Return the full names of a class and its bases, nearest first."""
    return tuple(f"{base.__module__}.{base.__qualname__}" for base in kind.__mro__)


class RulesCopy(NamedTuple):
    """What another process needs to build the same rules."""

    definition: Json
    settings: Json | None  # None where the game's rules.py is on another machine only
    game_folders: dict[str, Path]

    @staticmethod
    def of(rules: Rules) -> "RulesCopy":
        if not rules.installed:
            return RulesCopy(reference_of(rules), None, {})
        return RulesCopy(rules.definition.to_json(), rules.settings, catalog.loaded_folders)

    def build(self) -> Rules:
        if self.settings is None:
            return Board.from_reference(self.definition).rules
        catalog.loaded_folders.update(self.game_folders)
        return build_rules(definition_from_json(self.definition), self.settings)


class Position(NamedTuple):
    """All that a View shows. It holds no secret."""

    seat: str
    public: Json
    # By party. The public state sorts these, and a bot's move may hang on their order.
    holdings: dict[str, tuple[dict[str, int], dict[str, dict[str, int]]]]
    told: Json | None  # a server's state, where the game's rules.py is not installed

    @staticmethod
    def of(view: View, state: Json | None) -> "Position":
        parties = view._table.state.parties.values()
        holdings = {party.id: (party.items, party.holdings) for party in parties}
        return Position(view.seat, view.public(), holdings, None if view.can_play_ahead else state)

    def view(self, rules: Rules, earlier: View | None) -> View:
        """Return a View of it. An `earlier` one is brought up to date, and keeps its memo."""
        table = load_table(rules, self.public, None)
        for id, party in table.state.parties.items():
            party.items, party.holdings = self.holdings[id]
        if earlier is None:
            return View(table, self.seat, self.told)
        earlier._look_at(table, self.told)
        return earlier


class Question(NamedTuple):
    """Asks for a decision. What the process already has is left out."""

    position: Position
    rules: RulesCopy | None
    seed: int | None  # of a new bot, at the start of a game
    is_same_view: bool


class Crash(NamedTuple):
    """An exception of the bot's."""

    description: str  # with its file and line
    repr: str  # from `decide`, also with its file and line
    constructor_traceback: str  # empty if it came from `decide`


class Answer(NamedTuple):
    """What `decide` returned or raised, in types that need none of the bot's code."""

    action: tuple[Any, Any, Any] | None
    other: object  # what it returned, if that was no Action
    crash: Crash | None
    cpu_seconds: float

    @staticmethod
    def returning(value: object, cpu_seconds: float) -> "Answer":
        if not isinstance(value, Action):
            return Answer(None, _StandIn.of(value), None, cpu_seconds)
        try:
            action = _plain((value.type, value.payload, value.note))
        except RecursionError:
            action = (_plain(value.type), _StandIn("endless payload", "..."), None)
        return Answer(action, None, None, cpu_seconds)

    @property
    def returned(self) -> object:
        return self.other if self.action is None else Action(*self.action)


@dataclass(frozen=True, slots=True)
class _StandIn:
    """Arrives as an object with another's type name and repr, which is all that a refusal shows."""

    type_name: str
    text: str

    @staticmethod
    def of(value: object) -> "_StandIn | None":
        return None if value is None else _StandIn(type(value).__name__, repr(value)[:100])

    def __reduce__(self) -> tuple[Any, ...]:
        return _lookalike, (self.type_name, self.text)


def _lookalike(type_name: str, text: str) -> object:
    return type(type_name, (), {"__repr__": lambda _: text})()


def _plain(value: Any) -> Any:
    """Return a value in Python's own types: an enum as its text, a Counter as a dict."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, dict):
        return {_plain(key): _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(_plain, value))
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int | float):
        return int(value) if isinstance(value, int) else float(value)
    return _StandIn.of(value)
