"""An action as a player sends it, and the declaration of each kind of action."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Final, Literal

from arena.engine.model.definition import Json
from arena.engine.model.parties import Party, Player
from arena.engine.model.state import AnyTable
from arena.engine.registry.fields import Field

HOST: Final = "host"  # the seat under which the host's and the clock's actions are recorded

Effect = Callable[[], None]
Examples = Callable[[AnyTable, Player], Iterable[Json]]
Raising = Callable[[AnyTable, Player, Party, int], Iterable[Json]]


@dataclass(frozen=True, slots=True, init=False)
class Action:
    """What a seat asks to do: a type, a payload and an optional note."""

    type: str
    payload: Any = None  # a dict or None, if it is good: it is checked only when it is played
    note: str | None = None  # the player's reasoning, for watchers

    # Written out, since mypyc cannot compile the one that a dataclass is given.
    def __init__(self, type: str, payload: Any = None, note: str | None = None) -> None:
        object.__setattr__(self, "type", type)
        object.__setattr__(self, "payload", payload)
        object.__setattr__(self, "note", note)

    def __reduce__(self) -> tuple[Any, ...]:
        """Copy and pickle by way of `__init__`, which the compiled class cannot be made without."""
        return self.__class__, (self.type, self.payload, self.note)


@dataclass(frozen=True, slots=True)
class ActionKind:
    """Declares one kind of action, for validation, `legal_actions`, `get_rules` and forms.

    `plan(table, player, **payload)` refuses by raising, or returns what the action does.

    It changes nothing itself, so listing legal actions runs the very checks that applying runs.
    `examples` gives payloads to try: whenever any payload would succeed, one of them must.
    """

    type: str
    description: str
    plan: Callable[..., Effect]
    fields: dict[str, Field] = field(default_factory=dict)
    examples: Examples | None = None  # None tries the empty payload
    # "always" goes through even during an auction or a choice.
    when: Literal["turn", "any_time", "always", "auction", "choice", "host"] = "turn"
    # Answers are not counted against a seat's allowance; advances are open beyond it.
    role: Literal["move", "advance", "answer"] = "move"
    shown: int = 0  # how many examples a seat sees below full detail
    raises_cash: bool = False  # offered as a way out to a seat that is short
    listed: bool = True
    out_of_order: bool = False  # open to every seat under strict_order
    secret: tuple[str, ...] = ()  # fields that nobody else may see
    gerund: str = ""  # how a person is told to raise cash by it: "borrowing"
    # With raises_cash: (table, player, party, cents short) -> payloads for advice to try, among
    # them one that is just enough and one that raises most. It refuses to say why there is none,
    # and gives none where the action is no way for that party. None tries the examples.
    raising: Raising | None = None
    # (table, player), called only while the action is closed: refuses with the reason. It is for
    # an action that can be left with no example whose refusal would give one.
    needs: Callable[[AnyTable, Player], None] | None = None
    # (table, payload as sent) -> the payload to read, where fillers can be told only as a whole.
    sift: Callable[[AnyTable, Any], Any] | None = None
    # (table, example) -> a better one for a seat's state. A bot's View has the plain example, so
    # that seeded games of bots that play examples stay the same.
    recommend: Callable[[AnyTable, dict[str, Any]], dict[str, Any]] | None = None
