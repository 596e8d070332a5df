"""Puts one move together from a policy's actions. The environments and `PolicyBot` share it."""

import operator
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.engine import referee
from arena.engine.errors import ActionError, bad_payload, not_allowed
from arena.engine.registry.actions import Action, ActionKind
from arena.play.game import View
from arena.rl.menu.arguments import WAIT
from arena.rl.menu.catalog import Menu, Offered
from arena.rl.menu.entry import Actor, Node
from arena.rl.observation import Observer

# It goes up when an action's number or a slot of the observation comes to mean something else.
ENCODING_VERSION = 1

Mask = NDArray[np.int8]
Subtree = tuple[ActionKind, Node]
Next = Subtree | Iterator[tuple[int, Subtree]]  # the second is a submenu's legal entries


class MoveBuilder:
    """A seat's move in the making. It is good until the game changes.

    `move` is None for as long as there are two or more actions to choose from.
    """

    def __init__(self, view: View, observer: Observer, is_asked: bool = True) -> None:
        self._actor = Actor(view)
        self._observer = observer
        self._menu = view.rules.once(Menu)
        self._position: NDArray[np.float32] | None = None
        self.seat = view.seat
        self.taken: list[int] = []
        self.open: dict[int, Next] = {}
        self.move: Action | None = None
        if is_asked:
            self.open = self._top_of_menu()
            if not self.open:  # a decision of a game's own kind, or a turn with no action left
                self.move = view.default_action()
            elif len(self.open) == 1:
                self._follow(*self.open)

    def mask(self) -> Mask:
        """Return 1 for each action that may be taken now."""
        mask = np.zeros(len(self._menu.names), np.int8)
        mask[list(self.open) or WAIT] = 1
        return mask

    def observation(self) -> NDArray[np.float32]:
        if self._position is None:
            self._position = self._observer.position(self._actor)
        return self._observer.observation(self._actor, self._position, self.taken)

    def take(self, action: Any) -> None:
        """Take an action, and any forced ones after it. Raises ActionError if it is masked out."""
        number = self.number_of(action)
        if number not in self.open:
            raise not_allowed(self.why_masked_out(number))
        self._follow(number)

    def number_of(self, action: Any) -> int:
        """Read an action, which may be numpy's or torch's number. Raises ActionError if not."""
        size = len(self._menu.names)
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < size:
            shown = " ".join(repr(action).split())[:40]
            raise bad_payload(f"An action is one whole number from 0 to {size - 1}, not {shown}.")
        return number

    def why_masked_out(self, action: int) -> str:
        names, first = self._menu.names, min(self.open)
        return (
            f"Action {action} ({names[action]}) is masked out for {self.seat}. "
            f"Choose one whose action_mask is 1, such as {first} ({names[first]})."
        )

    def _top_of_menu(self) -> dict[int, Next]:
        found: dict[int, Next] = {}
        for submenu, offered in self._menu.offered_at(self._actor.step).items():
            legal = self._legal_entries(offered)
            if submenu is None:
                found.update(legal)
            elif first := next(legal, None):
                found[submenu] = chain([first], legal)
        return found

    def _legal_entries(self, offered: list[Offered]) -> Iterator[tuple[int, Subtree]]:
        actor = self._actor
        for action, entry, kind in offered:
            node = partial(entry.branches, actor) if entry.branches else entry.values(actor)
            if (
                node is not None
                and referee.why_closed(actor.table, actor.player, kind) is None
                and self._has_legal_move(kind, node)
            ):
                yield action, (kind, node)

    def _follow(self, action: int) -> None:
        following = self.open[action]
        self.taken.append(action)
        if not isinstance(following, tuple):
            self.open = dict(following)
        else:
            kind, node = following
            if isinstance(node, dict):
                payload = {name: kind.fields[name].write(value) for name, value in node.items()}
                self.move, self.open = Action(kind.type, payload or None), {}
            else:
                self.open = {n: (kind, it) for n, it in node() if self._has_legal_move(kind, it)}
        if len(self.open) == 1:
            self._follow(*self.open)

    def _has_legal_move(self, kind: ActionKind, node: Node) -> bool:
        """Return whether the engine accepts any move under a node. It stops at the first."""
        if isinstance(node, dict):
            try:
                kind.plan(self._actor.table, self._actor.player, **node)
            except ActionError:
                return False
            return True
        for _, child in node():  # noqa: SIM110 (a loop is quicker than any)
            if self._has_legal_move(kind, child):
                return True
        return False
